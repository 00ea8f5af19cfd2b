# GPU drivers. Xids are grouped by the action that NVIDIA's catalogue gives for each.
# Those for which it says only to restart the program, and those that it lists as unused, are node-xid-other.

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
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*detected NVSwitch fatal error \d+ on fid \d+ on NVSwitch pci bus id (?P<device>\S+)'
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*a fatal error occurred on NVSwitch port'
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
      - 'nv-fabricmanager: [ERROR] [tid 77] detected NVSwitch fatal error 20034 on fid 0 on NVSwitch pci bus id 00000000:05:00.0 physical id 1 port 3'
      - 'kernel: nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, Link 3 LTSSM Fault Up'

- id: node-xid-needs-reset
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:46|62|110|119|120|151|155|156|158|167|169),'
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): 154, .* to 0x0*[1-9a-f]'
    - '^kernel: NVRM: (?:GPU (?P<device>\S+): )?RmInitAdapter failed!'
  cause: gpu-fault
  incident: node
  confidence: medium
  explanation: a GPU needs a reset; its firmware or driver may be at fault
  advice:
    - text: Resubmit the job on other nodes. If several nodes show this, suspect the driver's version.
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 120, pid=77, name=a.out, GSP task exception'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 156, Resource Retirement Event'
      - 'kernel: NVRM: GPU 0000:01:00.0: RmInitAdapter failed! (0x62:0x40:1860)'

- id: node-xid-timeout
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): 109,'
  cause: gpu-fault
  incident: node
  confidence: medium
  explanation: a GPU could not switch between programs in time, and needs a reset; the driver, the hardware or a stuck kernel can cause that
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 109, pid=77, name=a.out, Ch 00000010, errorString CTX SWITCH TIMEOUT, Info 0x1c003'

- id: node-xid-application
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:11|13|25|31|32|43|69|80|137),'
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
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 137, pid=77, name=a.out, TLC RX interrupt hit on link 0: PRIV Error'
      - 'kernel: amdgpu 0000:c1:00.0: amdgpu: [gfxhub0] no-retry page fault (src_id:0 ring:24 vmid:8 pasid:32770)'
    no_match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 131, pid=77'

- id: node-xid-notice
  medium: node-log
  patterns:
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:14|37|38|44|45|63|66|67|92|93|10[678]|121|141|152|153|157|16[0-5]),'
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): 154, .* to 0x0+\b'
    - '^kernel: NVRM: Xid \((?:PCI:)?(?P<device>[0-9a-fA-F:.]+)[^)]*\): (?:14[4-9]|150),.* Non-?fatal\b'
    - '^kernel: nvidia-nvswitch\d+: SXid \(PCI:(?P<device>[^)]+)\): \d+, Non-fatal\b'
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*(?:detected NVSwitch non-fatal error \d+|NV_WARN_NOTHING_TO_DO)'
    - '^kernel: amdgpu (?P<device>\S+): .*\b\d+ (?:new )?correctable hardware errors'
  role: harmless
  explanation: a GPU corrected an error, retired memory, or cleaned up after a program; that is no cause by itself
  source: https://docs.nvidia.com/deploy/xid-errors/
  examples:
    match:
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 92, pid=77, High single-bit ECC error rate'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 108, pid=77'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 141, pid=77'
      - 'kernel: NVRM: Xid (PCI:0000:01:00): 145, RLW_CTRL Nonfatal XC0 i0 Link 02'
      - 'nv-fabricmanager: detected NVSwitch non-fatal error 12028 on fid 0 on NVSwitch pci bus id 00000000:05:00.0 physical id 1 port 3'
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

- id: node-fabric-manager
  medium: node-log
  patterns:
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*failed to find the GPU handle \d+ in the multicast team'
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*detected number of NVSwitches don.t match with any supported system topology'
    - '^(?:nv-|nvidia-)?fabricmanager\S*: .*don.t match with driver version'
  cause: gpu-fault
  confidence: medium
  explanation: NVIDIA's fabric manager could not set up the NVLinks between the node's GPUs
  advice:
    - text: Resubmit the job on other nodes. The GPUs need a reset, and the fabric manager a restart with the driver's own version.
  source: https://docs.nvidia.com/datacenter/tesla/fabric-manager-user-guide/
  examples:
    match:
      - 'nv-fabricmanager: [ERROR] [tid 77] failed to find the GPU handle 541 in the multicast team request setup 613.'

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
