#!/usr/bin/env bash
# Runs a command beside a private Slurm of one node: tools/with_slurm.sh COMMAND [ARGUMENT...]
# Its daemons run as the caller, listen on the loopback address only, and end with the command.
# SLURM_TEST_PORT is the first of the two ports that they take.
set -euo pipefail
PATH=$PATH:/usr/sbin

die() {
  echo "with_slurm.sh: $*" >&2
  exit 2
}

(($#)) || die "give a command, such as: uenic regress --executor slurm --out result"
for program in munged slurmctld slurmd sbatch; do
  command -v "$program" >/dev/null ||
    die "$program is missing; Debian's packages are munge, slurmctld, slurmd and slurm-client"
done

state=$(mktemp -d /tmp/uenic-slurm.XXXXXX)
readonly state port=${SLURM_TEST_PORT:-$((20000 + $$ % 5000 * 2))}
daemons=()
stop() {
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$state"
}
trap stop EXIT

# await WHAT COMMAND...
await() {
  for _ in {1..150}; do
    "${@:2}" && return
    kill -0 "${daemons[-1]}" 2>/dev/null || break
    sleep 0.2
  done
  tail -n 5 "$state"/*.log >&2
  die "$1 did not start"
}

node_is_idle() {
  [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

# The daemons bind to whatever the machine's name stands for.
[[ $(getent ahostsv4 "$(hostname)") == 127.* ]] ||
  die "the name $(hostname) is not a loopback address; add it to /etc/hosts as 127.0.1.1"
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 {print $1}')

chmod 711 "$state" # munged wants its socket within everyone's reach
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
mkdir "$state/spool" "$state/saved"
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=uenic
SlurmctldHost=$(hostname --short)($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id --user --name)
SlurmdUser=$(id --user --name)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname --short) NodeAddr=$address CPUs=$(nproc)
PartitionName=all Nodes=node Default=YES State=UP
END

munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --seed-file="$state/munge.seed" >"$state/munged.log" 2>&1 &
daemons+=($!)
await munged test -S "$state/munge.socket"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$state/slurmd.log" 2>&1 &
daemons+=($!)
await Slurm node_is_idle

"$@"
