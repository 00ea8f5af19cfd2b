# Lines of the kernel's log, which health checks and epilogues copy into a job's output.

- id: kernel.cgroup-oom
  cause: memory-limit
  severity: fatal
  late: true
  explanation: the kernel killed a process for passing its memory limit
  patterns:
    - 'Memory cgroup out of memory: Kill'
    - 'oom-kill:constraint=CONSTRAINT_MEMCG'
    - 'killed as a result of limit of '
  advice:
    - text: Ask for more memory.
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'Memory cgroup out of memory: Killed process 4410 (solver) total-vm:9000000kB'

- id: kernel.oom
  cause: memory-exhausted
  severity: fatal
  explanation: the node ran out of memory, and the kernel killed a process
  patterns:
    - 'Out of memory: Kill(?:ed)? process'
    - 'invoked oom-killer: '
  unless:
    - 'Memory cgroup'
  advice:
    - text: Run fewer processes on each node, or use nodes with more memory.
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'Out of memory: Killed process 4410 (solver) total-vm:9000000kB'
    no_match:
      - 'Memory cgroup out of memory: Killed process 4410 (solver)'

- id: kernel.corrected-errors
  cause: hardware
  severity: warning
  confidence: medium
  explanation: the node is correcting memory or processor errors, which often precede a failure
  patterns:
    - 'EDAC \w+: (?:\d+ )?CE\b'
    - '\[Hardware Error\]: '
    - 'HANDLING MCE MEMORY ERROR|Machine Check Event: '
  advice:
    - text: Tell the administrators which node it was.
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/edac/edac_mc.c
  examples:
    match:
      - 'EDAC MC0: 12 CE memory read error on CPU_SrcID#1_Ha#0_Chan#2_DIMM#0'
    no_match:
      - 'EDAC MC0: Giving out device to module skx_edac'

- id: kernel.disk
  cause: hardware
  explanation: a disk of the node is failing
  patterns:
    - '(?:I/O|critical medium|critical target) error, dev (?P<device>(?:sd|nvme|vd)\w+)'
    - 'Buffer I/O error on dev(?:ice)? (?P<device>(?:sd|nvme|vd|md|dm-)\w+)'
    - 'Unrecovered read error|Sense Key : (?:Medium|Hardware) Error'
    - 'nvme\d+: (?:controller is down|Removing after probe failure)'
  advice: &other-nodes
    - text: Resubmit on other nodes, and tell the administrators which node it was.
  source: https://github.com/torvalds/linux/blob/v6.1/block/blk-mq.c
  examples:
    match:
      - 'blk_update_request: I/O error, dev sda, sector 441820672'
    no_match:
      - 'blk_update_request: I/O error, dev sr0, sector 0'

- id: kernel.overheated
  cause: hardware
  severity: fatal
  explanation: the node overheated
  patterns:
    - '[Cc]ritical temperature reached'
  advice: *other-nodes
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/thermal/thermal_core.c
  examples:
    match:
      - 'thermal thermal_zone0: critical temperature reached, shutting down'

- id: kernel.panic
  cause: node-failure
  confidence: medium
  severity: fatal
  explanation: the node's kernel crashed or locked up
  patterns:
    - 'Kernel panic - not syncing'
    - 'BUG: (?:soft lockup - CPU|kernel NULL pointer dereference|unable to handle (?:kernel|page fault))'
    - 'Watchdog detected hard LOCKUP'
  advice: *other-nodes
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/panic.c
  examples:
    match:
      - 'Kernel panic - not syncing: Fatal exception in interrupt'

- id: kernel.link-down
  cause: fabric
  confidence: medium
  explanation: a link or adapter of the node failed
  patterns:
    - 'mlx[45]_\w+.*(?:Link [Dd]own|Cable (?:unplugged|error)|health compromised|Internal error detected)'
    - 'hfi1.*(?:8051: Link down|Link down reason)'
    - 'CXI_EVENT_LINK_DOWN'
  advice: *other-nodes
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/health.c
  examples:
    match:
      - "mlx5_core 0000:4b:00.0: poll_health:853: device's health compromised - reached miss count"
    no_match:
      - 'mlx5_core 0000:4b:00.0 ib0: Link up'

- id: kernel.local-filesystem
  cause: filesystem
  explanation: a filesystem of the node is damaged, or was shut down
  patterns:
    - 'EXT4-fs error \(device|Remounting filesystem read-only'
    - 'XFS \(\S+\): .*(?:[Ss]hutting down filesystem|Corruption|metadata I/O error)'
  advice: *other-nodes
  source: https://github.com/torvalds/linux/blob/v6.1/fs/ext4/super.c
  examples:
    match:
      - 'EXT4-fs (sda2): Remounting filesystem read-only'

- id: kernel.task-blocked
  cause: hang
  confidence: medium
  explanation: a process was stuck in the kernel, most often on I/O
  patterns:
    - 'INFO: task \S+ blocked for more than \d+ seconds'
  advice:
    - text: 'Tell the administrators: a filesystem or a driver may have hung.'
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/hung_task.c
  examples:
    match:
      - 'INFO: task solver:4410 blocked for more than 120 seconds.'
