#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With --allow-users, two ordinary users count their own work exactly, and never the other's.
#
# machines: mi200
# machines-all: mi200-6.1
# timeout: 900

# shellcheck source=tests/daemon/users.sh
. "$(dirname "$0")/../daemon/users.sh"

gpu0=$(address 0) gpu1=$(address 1)
nodes=(/sys/bus/pci/devices/{"$gpu0","$gpu1"}/drm/renderD*)
nodes=("${nodes[@]/*\//\/dev/dri/}")
hello=hello=0,8,/dev/kfd,${nodes[0]}

# start_stat ARGUMENT...: Ann's stat runs 5 waves on GPU 0, waits, and runs 6 more.
start_stat() {
	"${ann[@]}" amdgpu-perf stat --json -g 0 -e SQ_WAVES "$@" -- sh -c \
		"kfd-client $gpu0 closed 5; echo >ready; read -r line <go; kfd-client $gpu0 closed 6" \
		>run.json 2>said &
	stat=$!
	read -rt 120 <>ready
}

end_stat() {
	echo >go
	wait "$stat"
}

# talk STEP...: what Ann's raw client is told.
talk() {
	"${ann[@]}" users-client "$@" 2>&1 | xargs
}

# tell STEP...: the same for the client that stays, in $told.
tell() {
	local step line

	told=''
	for step; do
		echo "$step" >&"${held[1]}"
		read -rt 120 -u "${held[0]}" line
		told+=${told:+ }$line
	done
}

hold() {
	coproc held { "$@" users-client -; }
}

let_go() {
	# shellcheck disable=SC2154 # coproc sets it.
	local pid=$held_PID input=${held[1]}

	exec {input}>&-
	wait "$pid"
}

no_sessions() {
	! pgrep -x perfd-session >/dev/null
}

ok "by default there is no socket" test ! -e $socket
is "and a user counts nothing" "$(value "${ann[@]}" -- -- true)" ''
like "the first cure offered is --allow-users" "$(<said)" 'Cure: [^;]*--allow-users'
is "it is offered once for two GPUs" "$(grep -c -e Cure: -e 'cannot open' said)" 2

allow_users
refuses "with it, perf is still refused" perf_event_paranoid \
	"${ann[@]}" perf stat -e amdgpu_sq_0/SQ_WAVES/ true
ok "doctor knows that the user can count" bash -o pipefail -c \
	"${ann[*]} amdgpu-perf doctor | grep 'ok  *permissions  *amdgpu-perfd counts'"
is "Ann counts exactly" "$(value "${ann[@]}" -- -- kfd-client "$gpu0" closed 7)" '7@1 0@1'

start_stat
is "so does Bob, on another GPU" "$(value "${bob[@]}" -- -g 1 -- kfd-client "$gpu1" closed 900)" 900@1
end_stat
is "which leaves Ann's count whole" "$(jq -r '"\(.value)@\(.coverage)"' run.json)" 11@1

start_stat
"${bob[@]}" kfd-client "$gpu0" closed 900
end_stat
like "a short visit of Bob's leaves Ann a reason and no value" \
	"$(jq -r '"\(.value) \(.reason)"' run.json)" "^null $arrived"

start_stat -I 200 --summary
eventually 60 grep -q '"value": [1-9]' run.json
"${bob[@]}" kfd-client "$gpu0" closed 900
end_stat
is "with -I she keeps the intervals before it" \
	"$(jq -s 'map(.count // .value // 0) | add | . > 0 and . < 900' run.json)" true
like "but gets no total" "$(tail -n 1 run.json | jq -r '"\(.value) \(.reason)"')" "^null $arrived"

# Clients that are not amdgpu-perf. Bob's process stays this time.
hold "${ann[@]}"
tell "$hello" count=sq,4
"${ann[@]}" kfd-client "$gpu0" closed 5
tell read
is "a client that holds on reads its own work" "$told" 5
is "it has been given no perf descriptor" \
	"$(find "/proc/$(pgrep -x users-client)/fd" -lname '*perf_event*' 2>&1)" ''
echo spin >&"${held[1]}"
mkfifo -m 666 bob.{in,out}
"${bob[@]}" kfd-client "$gpu0" closed 900 stay <>bob.in 1<>bob.out &
stayer=$!
read -rt 120 <>bob.out
read -rt 120 -u "${held[0]}" told
is "asking without a pause, it sees nothing of Bob's" "$told" '5 other-user'
is "a new session is refused while he is there" "$(value "${ann[@]}" -- -g 0 -- true)" ''
like "and says why" "$(<said)" 'GPU 0: another user has queues'
is "Bob can count meanwhile" "$(value "${bob[@]}" -- -g 0 -- sh -c \
	'echo >bob.in; read -r line <bob.out')" 900@1
kill $stayer
wait $stayer 2>/dev/null
tell read
is "the old connection stays dead when he has left" "$told" gone
tell "$hello" count=sq,4 read
is "a new one starts from zero" "$told" 'ok ok 0'

is "a stalled client does not hold up root" "$(counts -e "$waves" -- "${ann[@]}" kfd-client "$gpu0" closed 3)" 3
"${bob[@]}" kfd-client "$gpu0" closed 900
ok "and loses its events, unasked, when Bob comes" eventually 60 state_is 0 idle
tell read
is "it is told so later" "$told" other-user

tell "$hello" count=tcc,{1,2,3,4}
is "root gets all counters although Ann's events want them" \
	"$(counts -e 'amdgpu_tcc_0/event=17/,amdgpu_tcc_0/event=19/,amdgpu_tcc_0/event=12/,amdgpu_tcc_0/event=13/' \
		-- sleep 1 >/dev/null; coverage)" '100.00 100.00 100.00 100.00'

set_parameter probes N
tell read
is "without the probes a session ends" "$told" unsure
is "and none begins" "$(talk "$hello")" unsure
start_client 0 closed 1
set_parameter probes Y
is "nor beside a queue that is older than they are" "$(talk "$hello")" unsure
stop_client
let_go

is "a descriptor that the kernel has not checked proves nothing" "$(talk \
	hello=0,1,/dev/kfd,{path:"${nodes[0]}",read:"${nodes[0]}",/dev/null} \
	hello=0,1,{path:/dev/kfd,"${nodes[0]}"},"${nodes[0]}")" 'no-access no-access no-access no-access no-access'
is "nor does that of another GPU" "$(talk "hello=1,1,/dev/kfd,${nodes[0]}")" no-access
is "only the GPU's own blocks can be named" \
	"$(talk "$hello" count=cpu,0 "$hello" count=sq_1/../sq,4)" 'ok no-such ok malformed'
is "a user outside the group is refused" \
	"$(value setpriv --reuid 1001 --regid 1001 --clear-groups -- -g 0 -- true)" ''
like "and told why" "$(<said)" 'GPU 0: this user cannot open it'

is "the device cgroup leaves Bob his own GPU alone" \
	"$(value without "${nodes[0]}" "${bob[@]}" -- -- kfd-client "$gpu1" closed 9)" 9@1
is "and nothing of Ann's if he names it" "$(value without "${nodes[0]}" "${bob[@]}" -- -g 0 -- true)" ''
like "it is named as the cause" "$(<said)" 'GPU 0: this user cannot open it.*device cgroup'
is "O_PATH, which it allows, does not get him in" \
	"$(without "${nodes[0]}" "${bob[@]}" users-client "hello=0,1,/dev/kfd,path:${nodes[0]}")" no-access
hold without "${nodes[0]}" "${bob[@]}" 9<>"${nodes[0]}"
tell hello=0,1,/dev/kfd,9 count=sq,4 read
is "a descriptor from before the cgroup shows him an idle GPU" "$told" 'ok ok 0'
"${ann[@]}" kfd-client "$gpu0" closed 5
tell read
is "but none of Ann's work" "$told" other-user
let_go

is "a long message ends the connection" "$(talk "$hello" large)" 'ok malformed'
is "a user's events are limited over all connections" \
	"$(talk hello=0,{3073,3000,73,72},/dev/kfd,"${nodes[0]}")" 'too-many ok too-many ok'
eventually 60 no_sessions
sleep 0.3
hold "${ann[@]}"
tell connections=70
is "and so are the connections" "$told" 64
is "which leaves room for Bob" "$("${bob[@]}" users-client "$hello")" ok
let_go

clean_up
ok "the socket goes with the option" test ! -e $socket
ok "and so do the sessions" eventually 60 no_sessions
finish
