// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's style sheet. */
#include "html.h"

static const char text[] =
	":root{color-scheme:light dark;--ink:#1c2430;--dim:#5d6878;--line:#d9dee6;--paper:#fff;"
	"--card:#f5f7fa;--mark:#1f63b8;--warn:#9a5b00;"
	"--light:42%;--shape:2}"
	"@media(prefers-color-scheme:dark){:root{--ink:#e2e7ee;--dim:#9aa6b6;--line:#343d4a;"
	"--paper:#151a21;--card:#1c232d;--mark:#6cb0ff;--warn:#f0b84f;"
	"--light:66%}}"
	"body{font:14px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
	"max-width:76rem;margin:0 auto;padding:.5rem clamp(.7rem,3vw,1.5rem) 3rem;"
	"print-color-adjust:exact;overflow-wrap:break-word}"
	"h1{font-size:1.4rem;margin-bottom:.3rem}"
	"h2{font-size:1.2rem;border-bottom:2px solid var(--line);margin:1.6rem 0 .6rem}"
	"h3{font-size:1.15rem;margin:2rem 0 .4rem}h4{font-size:1rem;margin:1.3rem 0 .3rem}"
	"h5{font-size:1em;margin:1rem 0 .3rem}p{margin:.4rem 0}"
	"a,summary{color:var(--mark)}summary{cursor:pointer}"
	"nav a{margin-right:1em;display:inline-block}"
	"code{font:.93em ui-monospace,'DejaVu Sans Mono',monospace;overflow-wrap:anywhere;"
	"unicode-bidi:isolate}"
	".dim,.foot,dt,small,figcaption span{color:var(--dim)}.foot{font-size:.9em}"
	".mark{color:var(--warn)}sup{font-size:.75em;line-height:0;font-weight:400}"
	".whole{white-space:nowrap}.lead{line-height:1.9}.lead .whole{margin:0 .3em}"
	".note{border-left:4px solid #e0a020;padding:.2rem .7rem;white-space:pre-line}"
	"dl{display:flex;flex-wrap:wrap;gap:.2rem 1.8rem;margin:.4rem 0}dd{margin:0}"
	"dl div{max-width:100%}.origin div{display:flex;gap:.5em}.origin dt{flex:none}"
	".origin dd{min-width:0}"
	".sides{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(22rem,100%),1fr));gap:.5rem 2rem}"
	".better,.worse{font-weight:600;color:hsl(150 70% calc(var(--light) - 12%))}"
	".worse{color:hsl(0 75% var(--light))}.failure{border-color:#d03020}.changes .bar{min-width:8rem}";

static const char tables[] =
	".scroll{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
	"th,td{padding:.2rem .7rem;text-align:left;border-bottom:1px solid var(--line)}"
	"tbody th{font-weight:400;max-width:40rem}"
	"thead th{color:var(--dim)}.n{text-align:right;white-space:nowrap}"
	"th[title]{text-decoration:underline dotted var(--dim);cursor:help}"
	".bar{min-width:4.5rem;background:linear-gradient(90deg,var(--mark) var(--p),var(--line) 0) "
	"50% calc(50% + .75em)/calc(100% - 1.2rem) 3px no-repeat}.name{min-width:14rem}"
	".heat th,.heat td{border:0;white-space:nowrap;padding:.1rem .5rem}"
	".heat .c{padding:0;min-width:var(--cell);font-size:.7em;font-weight:400;"
	"border:solid var(--paper);border-width:1px var(--gap)}.heat .c span{display:block;width:0}"
	".key{display:inline-block;width:1em;height:1em;margin:0 .25em -.15em .4em}"
	"td.c,.key{background:linear-gradient(var(--heat) 0 0) var(--line)}"
	"td.none,i.none,.link .none{"
	"background:repeating-linear-gradient(45deg,var(--dim) 0 1px,transparent 0 5px)}";

static const char kernels[] =
	".ranking{width:100%}.ranking tr>*{padding:.35rem .6rem}"
	".ranking tbody th{width:100%;max-width:none;min-width:14rem}"
	".ranking a,.name a{text-decoration:none}"
	".limit{font-size:.88em;font-weight:600;padding:.05em .55em;border-radius:1em;"
	"background:hsl(var(--hue) 70% 50%/.24);color:var(--ink);white-space:nowrap}"
	".also{box-shadow:inset 0 0 0 1px var(--warn)}.unknown{background:var(--line)}"
	".rest{margin:.5rem 0}.card{border:1px solid var(--line);border-radius:6px;margin:.5rem 0}"
	".card>summary{padding:.4rem .7rem;color:var(--ink);background:var(--card);border-radius:6px}"
	".card>div{padding:.5rem .8rem;scroll-margin-top:7rem}"
	".card:has(>:target){border-color:var(--mark);box-shadow:0 0 0 1px var(--mark)}"
	".full{display:block;max-height:6em;overflow:auto;color:var(--dim)}"
	".verdict,.finding{border-left:4px solid var(--mark);padding-left:.7rem;margin:.7rem 0}"
	".finding{border-color:#e0a020}.verdict p,.finding p{margin:.1rem 0}"
	".facts dt{font-size:.9em}.facts dd{font-size:1.15em;font-weight:600}"
	".memory{display:flex;align-items:center;margin:.8rem 0;text-align:center;white-space:nowrap}"
	".memory strong,.memory span{display:block}"
	".box{border:1.5px solid var(--dim);border-radius:6px;padding:.5rem .7rem;min-height:4.4em;"
	"background:var(--card);align-content:center}.units{border-color:var(--mark)}"
	".link{flex:1;display:grid;grid-template-rows:2.9em auto 1.45em 1.45em;align-items:end}"
	".link i{height:20px;margin:2px;"
	"background:linear-gradient(90deg,var(--mark) var(--p),var(--line) 0);"
	"clip-path:polygon(0 50%,9px 0,9px 22%,calc(100% - 9px) 22%,calc(100% - 9px) 0,100% 50%,"
	"calc(100% - 9px) 100%,calc(100% - 9px) 78%,9px 78%,9px 100%)}";

static const char plots[] =
	"svg{overflow:visible;display:block}"
	"td svg{width:150px;height:18px;border-bottom:1px solid var(--line)}.area{fill:var(--mark);opacity:.2}"
	".line{fill:none;stroke:var(--mark);stroke-width:1.4;stroke-linecap:square;"
	"vector-effect:non-scaling-stroke}"
	".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(16rem,1fr));gap:1rem}"
	"figure{margin:0;align-content:end}figcaption{overflow-wrap:anywhere}"
	".plot{margin:1.8rem 1rem 1.4rem 3.2rem;max-width:60rem;aspect-ratio:var(--shape);"
	"border:solid var(--dim);border-width:0 0 1px 1px;position:relative}"
	".plot>svg{position:absolute;width:100%;height:100%}"
	"figure .plot{height:90px;aspect-ratio:auto;margin-top:.6rem}"
	".strip{height:6.5rem;aspect-ratio:auto;margin:.5rem 1rem 1.4rem 4.2rem;max-width:59rem}"
	"text{font-size:12px;fill:var(--dim)}figure text{font-size:11px}"
	".x text{text-anchor:middle}.y text{text-anchor:end}"
	"line{stroke:var(--line)}.nick{stroke:var(--dim)}"
	".across{text-align:center;color:var(--dim);font-size:12px;max-width:60rem;"
	"margin:0 1rem 0 3.2rem}"
	".roof{stroke:var(--ink);stroke-width:2}.own{stroke:var(--c)}.half{stroke-width:1;stroke-dasharray:5 4}"
	".slope,.ceiling,.rank{font-weight:600;fill:var(--ink);paint-order:stroke;"
	"stroke:var(--paper);stroke-width:3px;pointer-events:none;text-anchor:middle}"
	".slope{rotate:atan(-1*var(--rise)/var(--shape))}.ceiling{text-anchor:end;fill:var(--c)}"
	".point,.trail{--c:var(--dim)}.trail circle{opacity:.6}"
	".moved{stroke:var(--c);stroke-width:1.5;stroke-dasharray:2 3}"
	"circle{fill:var(--c);fill-opacity:.75;stroke:var(--paper)}"
	".marked circle{fill-opacity:0;stroke:var(--c);stroke-width:2}"
	".point:hover circle,.point:focus circle{stroke:var(--ink);stroke-width:2}"
	".choices{display:flex;flex-wrap:wrap;gap:.3rem 2rem}"
	"fieldset{border:0;margin:0;padding:0}legend{float:left;color:var(--dim);margin-right:.5em}"
	"label{display:inline-block;margin-right:.7em;cursor:pointer;color:var(--c);font-weight:600}"
	"input{accent-color:var(--c,var(--mark));vertical-align:-.15em}";

static const char narrow[] =
	"@media(min-width:52.01rem) and (max-width:74rem){.memory{font-size:.9em}"
	".memory small{display:block;line-height:1}.link{grid-template-rows:3.7em auto 1.45em 2.25em}}"
	"@media(max-width:52rem){"
	".memory{flex-direction:column;align-items:stretch;max-width:26rem;margin-inline:auto}"
	".box{min-height:0;white-space:normal}.box span{display:inline-block;margin:0 .4em}"
	".link{grid-template:auto auto/1fr 30% 1fr;align-items:center;padding:.3rem 0}"
	".link strong,.link i{grid-row:span 2}.link i{rotate:90deg;width:3.2rem;margin:1.1rem auto}"
	".ranking thead{display:none}.ranking tr{display:flex;flex-wrap:wrap;gap:0 1rem;"
	"padding:.4rem 0 .4rem 2.2rem;border-bottom:1px solid var(--line)}"
	".ranking tr>*{border:0;padding:0 0 .2rem;text-align:left}"
	".ranking tr>:first-child{width:1.2rem;margin-left:-2.2rem}"
	".ranking tbody th{width:100%;min-width:0}.ranking td.bar{background:none;min-width:0}"
	".ranking [data-label]::before{content:attr(data-label) ' ';color:var(--dim)}}"
	"@media(max-width:40rem){:root{--shape:.9}th,td{padding:.2rem .4rem}}";

/* The hue of each precision. */
static const int hues[NR_PIPES] = {
	[PIPE_VECTOR_FP16] = 160,   [PIPE_VECTOR_FP32] = 215, [PIPE_VECTOR_FP64] = 25,
	[PIPE_MATRIX_FP6_FP4] = 75, [PIPE_MATRIX_FP8] = 110,  [PIPE_MATRIX_FP16] = 320,
	[PIPE_MATRIX_BF16] = 270,   [PIPE_MATRIX_FP32] = 188, [PIPE_MATRIX_FP64] = 355,
};

/* An input that is not checked hides the class that its value names. */
static void put_choice(struct page *page, char kind, int i)
{
	html_put(page, ".roofline:has([value=%c%d]:not(:checked)) .%c%d{display:none}", kind, i,
		 kind, i);
}

void html_put_style(struct page *page)
{
	fprintf(page->out, "<style>%s\n%s\n%s\n%s\n%s\n", text, tables, kernels, plots, narrow);
	for (enum memory_level i = 0; i < NR_LEVELS; i++)
		put_choice(page, 'l', i);
	for (enum pipe i = 0; i < NR_PIPES; i++) {
		put_choice(page, 'p', i);
		html_put(page, ".p%d,.c%d{--c:hsl(%d 78%% var(--light))}\n", i, i, hues[i]);
	}
	html_raw(page, "</style>");
}
