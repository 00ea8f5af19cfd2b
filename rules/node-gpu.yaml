# GPU drivers. Xids are grouped by the action that NVIDIA's catalogue gives for each.

- id: node-xid-memory
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:48|64|95|140|171|172),'
  cause: gpu-fault
  incident: node
  severity: fatal
  explanation: a GPU's memory had an error that could not be corrected, and the GPU needs a reset
  advice:
    - text: Resubmit the job on other nodes. The GPU needs a reset, and replacing if this recurs.
      command: nvidia-smi -q -d ECC,ROW_REMAPPER
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 140, pid=77, name=a.out, An uncorrectable ECC error detected'
      - 'kernel: NVRM: Xid (0000:01:00): 48, An uncorrectable double bit error'

- id: node-xid-contained
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): 94,'
  cause: gpu-fault
  severity: fatal
  explanation: a GPU's memory had an error that ended the one program which used that memory
  advice:
    - text: Resubmit the job as it is. The GPU retires the bad memory by itself.
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00 GPU-I:05): 94, pid=77, Contained: SM (0x1). RST: No, D-RST: No'

- id: node-gpu-lost
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:54|79|143),'
    - '^kernel: NVRM: GPU (?:at )?(?P<device>[0-9a-fA-F:.]+[0-9a-fA-F]):? (?:GPU )?has fallen off the bus'
    - '^kernel: .*NVRM: fallen off the bus and is not responding'
  cause: gpu-fault
  incident: node
  severity: fatal
  explanation: a GPU lost its power or its connection to the node
  advice:
    - text: Resubmit the job on other nodes. The node needs a power cycle, and the GPU's seating and power checked.
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.'
      - 'kernel: NVRM: GPU 0000:01:00.0: GPU has fallen off the bus.'

- id: node-nvlink-fatal
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:74|136),'
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:14[4-9]|150),.* Fatal\b'
    - '^kernel: nvidia-nvswitch\d+: SXid \(PCI:(?P<device>[^)]+)\): \d+, Fatal\b'
  cause: gpu-fault
  incident: node
  severity: fatal
  explanation: an NVLink between the node's GPUs failed
  advice:
    - text: Resubmit the job on other nodes. The GPUs need a reset.
      command: nvidia-smi nvlink --status
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 149, NETIR_LINK_EVT Fatal XC0 i0 Link 02'
      - 'kernel: nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, Link 3 LTSSM Fault Up'

- id: node-xid-needs-reset
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:46|62|110|119|120|155|158|167|169),'
    - '^kernel: NVRM: (?:GPU (?P<device>\S+): )?RmInitAdapter failed!'
  cause: gpu-fault
  incident: node
  confidence: medium
  explanation: a GPU stopped answering and needs a reset; its firmware or driver may be at fault
  advice:
    - text: Resubmit the job on other nodes. If several nodes show this, suspect the driver's version.
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 120, pid=77, name=a.out, GSP task exception'
      - 'kernel: NVRM: GPU 0000:01:00.0: RmInitAdapter failed! (0x62:0x40:1860)'

- id: node-xid-timeout
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): 109,'
  cause: gpu-fault
  confidence: medium
  explanation: a GPU could not switch between programs in time; the driver, the hardware or a stuck kernel can cause that
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 109, pid=77, name=a.out, Ch 00000010, errorString CTX SWITCH TIMEOUT, Info 0x1c003'

- id: node-xid-application
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:11|13|25|31|32|43|69),'
    - '^kernel: amdgpu (?P<device>\S+): .*\] (?:no-retry |retry )?page fault \(src_id'
  cause: app-crash
  confidence: medium
  explanation: a program made an illegal access or call on a GPU; hardware is seldom the cause
  advice:
    - text: Look for an out-of-range access with compute-sanitizer, or rocgdb on AMD. Suspect the GPU only if other programs fail on it too.
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 31, pid=77, name=a.out, Ch 00000008, intr 00000000. MMU Fault'
      - 'kernel: amdgpu 0000:c1:00.0: amdgpu: [gfxhub0] no-retry page fault (src_id:0 ring:24 vmid:8 pasid:32770)'
    no_match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 131, pid=77'

- id: node-xid-notice
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:45|63|92|93|106|107|121|154|156|157|160|161|16[2-5]),'
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:14[4-9]|150),.* Non-?fatal\b'
    - '^kernel: nvidia-nvswitch\d+: SXid \(PCI:(?P<device>[^)]+)\): \d+, Non-fatal\b'
    - '^kernel: amdgpu (?P<device>\S+): .*\b\d+ (?:new )?correctable hardware errors'
  role: harmless
  explanation: a GPU corrected an error, retired memory, or cleaned up after a program; that is no cause by itself
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 92, pid=77, High single-bit ECC error rate'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 145, RLW_CTRL Nonfatal XC0 i0 Link 02'
      - 'kernel: amdgpu 0000:c1:00.0: amdgpu: 2 correctable hardware errors detected in umc block, no user action is needed.'

- id: node-xid-other
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): \d+,'
  general: true
  cause: gpu-fault
  confidence: low
  explanation: the GPU's driver reported an error that the program, the driver or the hardware can cause
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 68, pid=77, name=ffmpeg, CCMDs 00000008'

- id: node-amdgpu-uncorrected
  medium: node-log
  patterns:
    - '^kernel: amdgpu (?P<device>\S+): .*\b[1-9]\d* (?:new )?uncorrectable hardware errors'
    - '^kernel: amdgpu (?P<device>\S+): .*uncorrectable hardware error ?\(ERREVENT'
    - '^kernel: amdgpu (?P<device>\S+): .*GPU reset\(\d+\) failed'
  cause: gpu-fault
  incident: node
  severity: fatal
  explanation: a GPU had a hardware error that could not be corrected
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/gpu/drm/amd/amdgpu/amdgpu_ras.c
  examples:
    match:
      - 'kernel: amdgpu 0000:c1:00.0: amdgpu: 1 uncorrectable hardware errors detected in umc block'

- id: node-amdgpu-reset
  medium: node-log
  patterns:
    - '^kernel: amdgpu (?P<device>\S+): .*GPU reset begin!'
    - '^kernel: (?:amdgpu|kfd)\b.*RAS poison consumption'
  cause: gpu-fault
  confidence: medium
  explanation: the driver reset a GPU or its queues, which ends the programs on it
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/gpu/drm/amd/amdgpu/amdgpu_device.c
  examples:
    match:
      - 'kernel: amdgpu 0000:c1:00.0: amdgpu: GPU reset begin!'
