# Each shard gets an FPGA card, which already holds the design that the workflow's `design` names.
# Assumes one card in a node, which the cluster offers as the generic resource fpga.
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
  align_shard: 4
set-resources:
  spectrum_shard: &card
    gres: fpga:1
    run_flags: --engine card --device /dev/xdma0
  align_shard: *card
