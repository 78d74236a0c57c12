# Each shard of a spectrum gets a GPU. align has no GPU engine, so its shards get CPUs.
executor: slurm
jobs: 100
retries: 2
latency-wait: 60
# Otherwise a shell expands what is in the names of files.
slurm-pass-command-as-script: true
default-resources:
  # Add slurm_account and slurm_partition if your cluster needs them.
  runtime: 60 # minutes
  mem_mb: 8000
set-threads:
  spectrum_shard: 4
  align_shard: 16
set-resources:
  spectrum_shard:
    gpu: 1
    run_flags: --engine gpu
