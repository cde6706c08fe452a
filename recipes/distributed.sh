#!/usr/bin/env bash
# Trains on several workers, through MXNet's parameter server.
#
#   recipes/distributed.sh -n WORKERS   TRAINING_FLAGS...    on this machine
#   recipes/distributed.sh -H HOSTFILE  TRAINING_FLAGS...    one worker for each line of the file, over ssh
#
# --batch-size is for each worker. The scheduler and the server run here. With a host list, every host needs
# this working folder, the data, the model folder and the installed commands under the same paths.
#
#   SCHEDULER_ADDRESS   how the workers reach this machine (127.0.0.1; with a host list, the first of `hostname -I`)
#   SCHEDULER_PORT      the scheduler's port (9091)
#   SSH                 the remote shell (ssh -tt -o BatchMode=yes -o ServerAliveInterval=15)
#
# When any process fails, all are stopped. Run the same command again to resume.
set -euo pipefail

usage() { sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2; }

case ${1:-} in
    -n) [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || usage
        mapfile -t hosts < <(printf '\n%.0s' $(seq "$2"))
        address=${SCHEDULER_ADDRESS:-127.0.0.1}
        share=$(($(nproc) / $2))
        export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$((share > 0 ? share : 1))} ;;
    -H) [[ -f ${2:-} ]] || usage
        mapfile -t hosts < <(tr -d '\r' <"$2" | awk '$1 != "" && $1 !~ /^#/ { print $1 }')
        address=${SCHEDULER_ADDRESS:-$(hostname -I | cut -d' ' -f1)} ;;
    *) usage ;;
esac
shift 2
unset PORT  # MXNet would have every process listen on it
((${#hosts[@]})) || usage

cluster=(DMLC_PS_ROOT_URI="$address" DMLC_PS_ROOT_PORT="${SCHEDULER_PORT:-9091}" DMLC_NUM_SERVER=1 DMLC_NUM_WORKER="${#hosts[@]}")
train=("$(command -v sockeye-graph-train)" --kvstore dist_sync "$@")
python=$(dirname "${train[0]}")/python
[[ -x $python ]] || python=python3
read -ra ssh <<<"${SSH:-ssh -tt -o BatchMode=yes -o ServerAliveInterval=15}"

pids=()
# Training is safe to kill at any moment, and a process that waits inside MXNet heeds nothing gentler.
trap 'kill -KILL "${pids[@]}" 2>/dev/null || true' EXIT
trap 'exit 130' INT TERM

for role in scheduler server; do
    env "${cluster[@]}" DMLC_NODE_HOST="$address" OMP_NUM_THREADS=1 "$python" -m sockeye_graph.cli.parameter_server "$role" &
    pids+=($!)
done
for host in "${hosts[@]}"; do
    if [[ -z $host ]]; then
        env "${cluster[@]}" DMLC_NODE_HOST="$address" "${train[@]}" &
    else
        # The worker listens on the address by which ssh reached it.
        # shellcheck disable=SC2016
        own_address='DMLC_NODE_HOST=$(echo "$SSH_CONNECTION" | cut -d" " -f3)'
        "${ssh[@]}" "$host" "cd ${PWD@Q} && exec env ${cluster[*]@Q} $own_address ${train[*]@Q}" </dev/null &
    fi
    pids+=($!)
done

# Polled, since `wait -n` misses a process that ended before it was called.
while ((${#pids[@]})); do
    sleep 0.2
    for index in "${!pids[@]}"; do
        kill -0 "${pids[index]}" 2>/dev/null && continue
        if ! wait "${pids[index]}"; then
            echo "error: a process of the job failed, so all were stopped; run the same command to resume" >&2
            exit 1
        fi
        unset 'pids[index]'
    done
done
