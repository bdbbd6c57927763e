#!/usr/bin/env bash
# Runs sokobatch on a Slurm cluster: job arrays with a task for each shard, then a job that merges.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
Usage: slurm.sh [--all] [--fit] SHARDS FOLDER [SBATCH_OPTION...] -- solve|optimize PATH... [OPTION...]

  slurm.sh 64 results/night --cpus-per-task=8 --mem=32G --time=12:00:00 -- solve packs -t 10m

FOLDER becomes the merged run. The shards go to FOLDER/shards and the logs to FOLDER/logs.
Run the same command again to submit only the shards that are neither finished nor in the queue.
Each resumes where it stopped. The sbatch option --array=%4 runs four shards at a time.

  --all      Submit the finished shards too, to catch up with levels that have changed
  --fit      Give each shard a --total-time that ends shortly before its job's time limit
  SOKOBATCH  The program, which every node must see (default: sokobatch on PATH)
USAGE
  exit 2
}

fail() {
  echo "error: $*" >&2
  exit 2
}

# These would hide jobs from squeue and scancel, or make scancel ask questions.
unset "${!SQUEUE_@}" "${!SCANCEL_@}"

# The seconds until this task's time limit.
seconds_left() {
  local left pause clock='^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$' day=86400
  if [[ ${SLURM_JOB_END_TIME:-} =~ ^[1-9][0-9]*$ ]]; then
    left=$((SLURM_JOB_END_TIME - $(date +%s)))
  else
    unset SLURM_CLUSTERS
    # A controller can be too busy to answer when a whole array starts. SLURM_JOB_ID will not do:
    # for one task it is the number of the array.
    for pause in 5 15 ''; do
      left=$(squeue --noheader --all --format=%L \
        --jobs="${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID") && break
      [[ -n $pause ]] || fail "--fit cannot ask squeue for the time left"
      sleep "$pause"
    done
    if [[ $left =~ $clock ]]; then
      set -- "${BASH_REMATCH[@]}"
      left=$((10#0$3 * day + 10#0$5 * 3600 + 10#$6 * 60 + 10#$7))
    elif [[ $left == UNLIMITED ]]; then
      left=$((365 * day))
    else
      fail "--fit cannot tell the time left: squeue says '$left'"
    fi
  fi
  # Slurm gives a job without a limit a year.
  ((left < 364 * day)) || fail "--fit needs a time limit, and this job has none: give sbatch --time"
  ((left > 0)) || fail "--fit finds no time left in this job"
  echo "$left"
}

# Runs the program as the last thing that a job does.
run() {
  local status=0
  # The program gets SIGTERM too. Outlive it, so that it can save its rows before the job ends.
  trap : TERM
  "$@" || status=$?
  # Status 1 says only that a level has no answer, which is no failure of the job.
  exit $((status == 1 ? 0 : status))
}

# Whether a pattern for --output can name the logs of an array with this offset. Slurm cannot add
# to %a, and does not replace it in a path with a backslash.
slurm_names_logs() {
  [[ $1 -eq 0 && $folder != *\\* ]]
}

# Slurm runs a copy of this script for each job, in one of two ways:
#   --task PROGRAM FOLDER SHARDS OFFSET FIT COMMAND ARGUMENT...
#   --merge PROGRAM FOLDER SHARDS
case ${1:-} in
--task)
  program=$2 folder=$3 shards=$4 offset=$5 fit=$6 command=$7
  shift 7
  shard=$((offset + SLURM_ARRAY_TASK_ID))
  slurm_names_logs "$offset" || exec >>"$folder/logs/shard-$shard.log" 2>&1
  if $fit; then
    left=$(seconds_left)
    # For starting, for writing to a slow file system, and for clocks that differ.
    margin=$((30 + left / 50))
    ((margin <= 600)) || margin=600
    ((margin <= left / 2)) || margin=$((left / 2))
    set -- --total-time $((left - margin)) "$@"
  fi
  run "$program" "$command" --shard "$shard/$shards" --out "$folder/shards/$shard" --resume "$@"
  ;;
--merge)
  program=$2 folder=$3 shards=$4 parts=()
  for ((shard = 1; shard <= shards; shard++)); do
    parts+=("$folder/shards/$shard")
  done
  run "$program" merge --out "$folder" "${parts[@]}"
  ;;
esac

all=false fit=false
while true; do
  case ${1:-} in
  --all) all=true ;;
  --fit) fit=true ;;
  *) break ;;
  esac
  shift
done
[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ ]] || usage
shards=$1 folder=$2
shift 2

# Take out the options of sbatch that must not go to every job as they are. As for sbatch, the
# environment comes first and the last word wins.
indexes=${SBATCH_ARRAY_INX:-} clusters=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-}} dependency=''
test_only=false options=(--parsable) merge_options=(--cpus-per-task=1)
[[ -n ${SBATCH_NO_REQUEUE+set} ]] || options+=(--requeue)
[[ -z ${SBATCH_WAIT+set} ]] || merge_options+=(--wait)
unset SBATCH_ARRAY_INX SBATCH_CLUSTERS SLURM_CLUSTERS SBATCH_WAIT
while [[ $# -gt 0 && $1 != -- ]]; do
  # Part -Ha%4 into -H -a%4, then -a%4 and --array=%4 into two words.
  if [[ $1 =~ ^(-[HOQsvW])(.+)$ ]]; then
    set -- "${BASH_REMATCH[1]}" "-${BASH_REMATCH[2]}" "${@:2}"
  fi
  word=$1
  if [[ $1 =~ ^(-[adM])(.+)$ || $1 =~ ^(--[a-z-]+)=(.*)$ ]]; then
    option=${BASH_REMATCH[1]} value=${BASH_REMATCH[2]} words=1
  else
    option=$1 value=${2:---} words=2
  fi
  case $option in
  -a | --ar | --arr | --arra | --array) indexes=$value ;;
  -M | --cluster | --clusters) clusters=$value ;;
  -d | --dep*) dependency=$value ;;
  *)
    words=1 value=''
    case $word in
    %[0-9]*) indexes=$word ;;
    -W | --wait) merge_options+=(--wait) ;;
    -Q | --qui*) ;; # It would keep the job's number from us.
    --tes*) test_only=true ;;
    *) options+=("$word") ;;
    esac
    ;;
  esac
  [[ $value != -- ]] || fail "$option needs a value"
  shift "$words"
done
[[ ${2:-} == solve || ${2:-} == optimize ]] || usage
shift

throttle=''
if [[ $indexes == *%* ]]; then
  throttle=%${indexes#*%}
  [[ $throttle =~ ^%[0-9]+$ ]] || fail "--array=$indexes must end in a number of tasks, such as %4"
  [[ $throttle == *[1-9]* ]] || throttle=''
fi
if [[ -n ${indexes%%%*} && ${indexes%%%*} != "1-$shards" ]]; then
  echo "warning: the indexes of --array=$indexes are ignored: the shards are 1-$shards" >&2
fi
for word in "$@"; do
  [[ $word != -- ]] || break
  if $fit && [[ ${word%%=*} == --total-time ]]; then
    fail "--fit sets --total-time: leave out one of them"
  fi
done
program=$(command -v "${SOKOBATCH:-sokobatch}") || fail "cannot find ${SOKOBATCH:-sokobatch}"
# A job may start elsewhere, with --chdir.
[[ $program == /* ]] || program=$PWD/$program
command -v sbatch >/dev/null || fail "cannot find sbatch: run this where jobs are submitted"

[[ $folder == /* ]] || folder=$PWD/$folder
mkdir -p "$folder/shards" "$folder/logs"
folder=$(cd "$folder" && pwd -P)
name=sokobatch-$(cksum <<<"$folder" | cut -d ' ' -f 1)

is_finished() {
  [[ ! -e $1/.unfinished ]] && grep -qs '"finished": true' "$1/run.json"
}

joined() {
  local IFS=$1
  echo "${*:2}"
}

# ranges OFFSET NUMBER...: the numbers less the offset, as in 1-3,7.
ranges() {
  printf '%s\n' "${@:2}" | awk -v offset="$1" '
    function close_range() { if (last > first) printf "-%d", last }
    { number = $1 - offset }
    NR == 1 || number != last + 1 { close_range(); printf "%s%d", (NR > 1 ? "," : ""), first = number }
    { last = number }
    END { close_range() }'
}

# Finds this folder's jobs. A task's shard is its index, plus the offset in a name such as NAME+1001.
# Sets `queued` and `arrays`, indexed by shard and by job; `home`, the cluster that has them;
# `listed`, every cluster asked; `stale`, the clusters with a merge that waits; and `leaving`.
read_queue() {
  local listing cluster=$clusters state index job job_name offset
  queued=() arrays=() listed=() stale=() home='' leaving=false
  # With the header, since only that is sure to come with the lines that name the clusters.
  listing=$(squeue ${clusters:+"--clusters=$clusters"} --all --array --user="$(id -u)" \
    --format='%T %K %F %j')
  while read -r state index job job_name; do
    if [[ $state == CLUSTER: ]]; then
      cluster=$index
      listed+=("$cluster")
      continue
    elif [[ $job_name == "$name-merge" && $state == PENDING ]]; then
      stale+=("$cluster")
      continue
    elif [[ $job_name =~ ^$name(\+([0-9]+))?$ ]]; then
      offset=${BASH_REMATCH[2]:-0}
      queued[offset + index]=true arrays[job]=$job
      [[ $state != COMPLETING ]] || leaving=true
    elif [[ $job_name != "$name-merge" ]]; then
      continue
    fi
    [[ ${home:-$cluster} == "$cluster" ]] ||
      fail "$folder has jobs on both $home and $cluster: cancel those on one, or let them end"
    home=$cluster
  done <<<"$listing"
}

# A task that was just cancelled holds its folder until it has gone.
for _ in {1..60}; do
  read_queue
  $leaving || break
  sleep 1
done

# Finished shards are skipped unread, so they must come from this very command.
record=$folder/logs/command
command="$shards shards in $PWD:$(printf ' %q' "$@")"
if [[ -e $record && $(<"$record") != "$command" && -n ${arrays[*]:-}$(ls "$folder/shards") ]]; then
  fail "$folder was started as $(<"$record")"$'\n'"Repeat that, or choose another folder."
fi
echo "$command" >"$record"

missing=()
for ((shard = 1; shard <= shards; shard++)); do
  if [[ -z ${queued[shard]:-} ]] && { $all || ! is_finished "$folder/shards/$shard"; }; then
    missing+=("$shard")
  fi
done
merged=$folder/run.json
if [[ ${#missing[@]} -eq 0 && ${#arrays[@]} -eq 0 ]] && is_finished "$folder" &&
  [[ -z $(find "$folder/shards" -maxdepth 2 -name run.json -newer "$merged") ]]; then
  echo "Nothing to do: $folder is finished."
  exit 0
fi

# An array's indexes must be below `size`, and it has at most `most` tasks, on whichever cluster
# gets it. Where scontrol does not tell, Slurm's default holds.
[[ -z $home && ${#listed[@]} -gt 0 ]] || listed=("$home")
size=$((shards + 1)) most=$shards
for cluster in "${listed[@]}"; do
  config=$(scontrol ${cluster:+"--clusters=$cluster"} show config) || config=''
  limit=1001
  [[ ! $config =~ MaxArraySize\ *=\ *([0-9]+) ]] || limit=${BASH_REMATCH[1]}
  ((size <= limit)) || size=$limit
  [[ ! $config =~ max_array_tasks=([1-9][0-9]*) ]] || limit=${BASH_REMATCH[1]}
  ((most <= limit)) || most=$limit
done
((size > 0 || ${#missing[@]} == 0)) || fail "job arrays are turned off: MaxArraySize is 0"

# Each array to submit, as its offset and its shards.
planned=() count=0
for shard in ${missing[@]+"${missing[@]}"}; do
  if ((count == 0 || count == most || shard - offset >= size)); then
    offset=$((shard < size ? 0 : shard)) count=0
    planned+=("$offset")
  fi
  planned[${#planned[@]} - 1]+=" $shard"
  count=$((count + 1))
done
if [[ -n $throttle && $dependency == *\?* ]] &&
  ((${#planned[@]} > 0 && ${#planned[@]} + ${#arrays[@]} > 1)); then
  fail "to keep to $throttle the arrays must wait for each other, which a --dependency with ? forbids"
fi

# The pattern for --output that means this very path. A backslash turns off the meaning of %.
if [[ $folder == *\\* ]]; then
  logs=${folder//\\/\\\\}/logs
else
  logs=${folder//%/%%}/logs
fi

# Sets `job` to the job's number. Later options win, so the user's cannot undo what the script relies
# on. A job can wait only for jobs of its own cluster, so all follow the first.
submit() {
  local to=${home:-$clusters} said
  said=$(sbatch "${options[@]}" ${to:+"--clusters=$to"} --nodes=1 --ntasks=1 --open-mode=append "$@")
  ! $test_only || return 0
  [[ ${said##*$'\n'} =~ ^([0-9]+)(\;(.+))?$ ]] || fail "sbatch gave no job number: $said"
  job=${BASH_REMATCH[1]}
  [[ -z $clusters ]] || home=${BASH_REMATCH[3]:-$home}
}

if $test_only; then
  options+=(--test-only)
else
  # A merge from an earlier submission would not wait for the new tasks.
  for cluster in ${stale[@]+"${stale[@]}"}; do
    scancel ${cluster:+"--clusters=$cluster"} --user="$(id -u)" --name="$name-merge" --state=PENDING
  done
fi

for plan in ${planned[@]+"${planned[@]}"}; do
  read -ra part <<<"$plan"
  offset=${part[0]} job_name=$name log=slurm.log after=$dependency
  ((offset == 0)) || job_name+=+$offset
  ! slurm_names_logs "$offset" || log="shard-%a.log"
  # Slurm throttles each array by itself, so only one may run at a time.
  if [[ -n $throttle && ${#arrays[@]} -gt 0 ]]; then
    after+=${after:+,}afterany:$(joined : "${arrays[@]}")
  fi
  submit --job-name="$job_name" --array="$(ranges "${part[@]}")$throttle" --output="$logs/$log" \
    ${after:+"--dependency=$after"} "$0" --task "$program" "$folder" "$shards" "$offset" "$fit" "$@"
  ! $test_only || continue
  arrays[job]=$job
  echo "Submitted shards $(ranges 0 "${part[@]:1}") of $shards as job $job${home:+ on $home}."
done
! $test_only || exit 0

# It runs however the tasks end, so that its log names those that did not finish. `singleton` keeps
# it behind an earlier merge that is already running.
after=singleton
if [[ ${#arrays[@]} -gt 0 ]]; then
  after+=,afterany:$(joined : "${arrays[@]}")
fi
submit --job-name="$name-merge" --dependency="$after" "${merge_options[@]}" \
  --output="$logs/merge.log" "$0" --merge "$program" "$folder" "$shards"
echo "Submitted the merge into $folder as job $job${home:+ on $home}."
