# What watches a node: NHC, the BMC through ipmievd, and slurmd.

- id: node-nhc-fabric
  medium: node-log
  patterns:
    - '^(?:nhc\S*: |slurmd: error: health_check .*)Health check failed: +check_hw_(?:ib|gm):'
  cause: fabric
  confidence: medium
  explanation: the node's health check found its fabric port down or slow
  source: https://github.com/mej/nhc/tree/master/scripts
  examples:
    match:
      - 'nhc: Health check failed:  check_hw_ib:  No IB port mlx5_0:1 is ACTIVE (LinkUp 200 Gb/sec).'
      - 'slurmd: error: health_check failed: rc:1 output:ERROR:  nhc:  Health check failed:  check_hw_ib:  No IB port is ACTIVE (LinkUp 100 Gb/sec).'

- id: node-nhc-gpu
  medium: node-log
  patterns:
    - '^(?:nhc\S*: |slurmd: error: health_check .*)Health check failed: +check_(?:nv|gpu|dcgm|rocm)\w*:'
  cause: gpu-fault
  confidence: medium
  explanation: the node's health check found a GPU or its driver broken
  source: https://github.com/mej/nhc/tree/master/scripts
  examples:
    match:
      - 'nhc: Health check failed:  check_nvsmi_healthmon:  nvidia-smi:  NVIDIA driver not loaded'

- id: node-nhc-mount
  medium: node-log
  patterns:
    - '^(?:nhc\S*: |slurmd: error: health_check .*)Health check failed: +check_fs_mount\w*:'
  cause: filesystem
  confidence: medium
  explanation: the node's health check found a filesystem missing, or not writable
  source: https://github.com/mej/nhc/tree/master/scripts
  examples:
    match:
      - 'nhc: Health check failed:  check_fs_mount:  /scratch not mounted'

- id: node-nhc-hardware
  medium: node-log
  patterns:
    - '^(?:nhc\S*: |slurmd: error: health_check .*)Health check failed: +check_hw_(?:mcelog:|cpuinfo:|(?:phys)?mem: .*less than)'
  cause: hardware
  confidence: medium
  explanation: the node's health check found machine checks, or memory or processors missing
  source: https://github.com/mej/nhc/tree/master/scripts
  examples:
    match:
      - 'nhc: Health check failed:  check_hw_physmem:  Actual RAM size (230000000 kB) less than minimum allowed (260000000 kB).'

- id: node-nhc-other
  medium: node-log
  patterns:
    - '^(?:nhc\S*: |slurmd: error: health_check .*)Health check failed: '
  general: true
  role: harmless
  explanation: a health check failed on something that jobs cause as often as suffer, such as load, memory in use or a full disk
  source: https://github.com/mej/nhc/blob/master/nhc
  examples:
    match:
      - 'nhc: Health check failed:  check_fs_used:  /tmp is 99% full (99G), threshold is 95%'

- id: node-bmc-fatal
  medium: node-log
  patterns:
    - '^ipmievd: (?:\S+: )?Memory sensor .*(?:Uncorrectable ECC|Parity|Memory Scrub Failed|Critical Overtemperature)'
    - '^ipmievd: (?:\S+: )?Processor sensor .*(?:IERR|Thermal Trip|Uncorrectable machine check|Uncorrectable CPU-complex)'
    - '^ipmievd: (?:\S+: )?Critical Interrupt sensor .*(?:PCI [PS]ERR|Bus (?:Fatal|Uncorrectable) [Ee]rror|Fatal NMI)'
    - '^ipmievd: (?:\S+: )?(?:Temperature|Voltage) sensor .*(?:Upper Non-recoverable going high|Lower Non-recoverable going low)'
  unless:
    - '\bDeasserted\b'
  cause: hardware
  incident: node
  severity: fatal
  explanation: the node's BMC recorded a hardware error that could not be corrected
  advice:
    - text: Resubmit the job on other nodes. The BMC's event log names the part.
      command: ipmitool sel elist
  source: https://github.com/ipmitool/ipmitool/blob/master/src/ipmievd.c
  examples:
    match:
      - 'ipmievd: Memory sensor DIMM_B2 - Uncorrectable ECC Asserted'
      - 'ipmievd: Processor sensor CPU1 Status IERR Asserted'
      - 'ipmievd: Critical Interrupt sensor - Bus Fatal Error'
    no_match:
      - 'ipmievd: Memory sensor DIMM_B2 - Uncorrectable ECC Deasserted'
      - 'ipmievd: Memory sensor DIMM_B2 - Correctable ECC Asserted'

- id: node-bmc-warning
  medium: node-log
  patterns:
    - '^ipmievd: (?:\S+: )?Power (?:Supply|Unit) sensor .*(?:Failure detected|AC lost)'
    - '^ipmievd: (?:\S+: )?(?:Temperature|Voltage|Fan) sensor .*(?:Upper Critical going high|Lower (?:Critical|Non-recoverable) going low)'
    - '^ipmievd: (?:\S+: )?Drive Slot.* sensor .*Drive Fault'
    - '^ipmievd: (?:\S+: )?Watchdog ?2 sensor .*(?:Hard reset|Power down|Power cycle)'
  unless:
    - '\bDeasserted\b'
  cause: hardware
  confidence: low
  severity: warning
  explanation: the node's BMC recorded a failing power supply, fan or disk, or a reading past its limit; nodes often run on
  source: https://github.com/ipmitool/ipmitool/blob/master/src/ipmievd.c
  examples:
    match:
      - 'ipmievd: Power Supply sensor PS2 Status - Failure detected Asserted'
      - 'ipmievd: Temperature sensor CPU1 Temp Upper Critical going high Asserted (Reading 96 > Threshold 95 degrees C)'

- id: node-bmc-corrected
  medium: node-log
  patterns:
    - '^ipmievd: (?:\S+: )?(?:Memory|Processor|Critical Interrupt) sensor .*\bCorrectable (?:ECC|machine check|error)'
  role: harmless
  explanation: the node's BMC recorded an error that was corrected
  source: https://github.com/ipmitool/ipmitool/blob/master/src/ipmievd.c
  examples:
    match:
      - 'ipmievd: Memory sensor DIMM_B2 - Correctable ECC Asserted'

- id: node-slurm-prolog
  medium: node-log
  patterns:
    - '^slurm(?:step)?d: (?:\[\S+\] )?(?:\w+: )*(?:\[job |JobId=)(?P<job>\d+)\]?(?: SLUID=\w+)? prolog failed status='
    - '^slurmd: (?:\w+: )*Could not launch (?:job |JobId=)(?P<job>\d+)\b.* and not able to requeue it'
  cause: launch
  severity: fatal
  explanation: the node's prolog failed, or slurmd could not launch the job
  source: https://github.com/SchedMD/slurm/blob/master/src/slurmd/slurmd/req.c
  examples:
    match:
      - 'slurmd: error: [job 81] prolog failed status=1:0'
      - 'slurmd: error: JobId=81 SLUID=s0A1B2C3D4E5F6 prolog failed status=0:9'
      - 'slurmd: Could not launch job 81 and not able to requeue it, cancelling job'

# This and the next come after a job's end: they are evidence, and never its cause.
- id: node-slurm-epilog
  medium: node-log
  patterns:
    - '^slurm(?:step)?d: (?:\[\S+\] )?(?:\w+: )*(?:\[job |JobId=)(?P<job>\d+)\]?(?: SLUID=\w+)? epilog failed status='
  cause: launch
  confidence: low
  severity: warning
  explanation: the node's epilog failed after the job, which drains the node
  source: https://github.com/SchedMD/slurm/blob/master/src/slurmd/slurmd/req.c
  examples:
    match:
      - 'slurmd: error: [job 81] epilog failed status=1:0'
      - 'slurmstepd: [81.extern] error: JobId=81 epilog failed status=1:0'

- id: node-slurm-unkillable
  medium: node-log
  patterns:
    - '^slurm(?:step)?d\S*: (?:\[\S+\] )?(?:\w+: )*\*\*\* (?:JOB|STEP|EXTERN STEP FOR|INTERACTIVE STEP FOR) (?P<job>\d+)\S* STEPD TERMINATED ON \S+ AT \S+ DUE TO JOB NOT ENDING WITH SIGNALS'
  cause: hang
  confidence: medium
  severity: warning
  explanation: a process of the job could not be killed, most often because it waits for a filesystem or a GPU; that drains the node
  source: https://github.com/SchedMD/slurm/blob/master/src/slurmd/slurmstepd/step_terminate_monitor.c
  examples:
    match:
      - 'slurmstepd: [81.0] error: *** STEP 81.0 STEPD TERMINATED ON n01 AT 2026-03-09T12:00:05 DUE TO JOB NOT ENDING WITH SIGNALS ***'
