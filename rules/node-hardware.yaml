# Machine checks, buses, local disks and the kernel's own failures.

- id: node-hardware-corrected
  medium: node-log
  patterns:
    - '^kernel: EDAC \w+: (?:\d+ )?CE\b'
    - '^kernel: .*\[Hardware Error\]: +(?:Machine check events logged|event severity: (?:corrected|info)|It has been corrected by h/w|Error \d+, type: corrected)'
    - '^kernel: .*\[Hardware Error\]: +(?:Corrected|Deferred) error, no action required'
    - '^kernel: .*\[Hardware Error\]: .* MC\d+_STATUS\[[^\]]*\|CE\|'
    # The status begins with its flags: 8, 9, c and d lack the "uncorrected" bit.
    - '^kernel: .*CPU \d+: Machine Check(?: Event)?: \w+ Bank \d+: [89cd][0-9a-f]{15}'
    - '^kernel: (?:mce: )?CMCI storm (?:detected|subsided)'
    - '^kernel: .*PCIe Bus Error: severity=Correct(?:ed|able)'
    - '^kernel: .*AER: (?:Multiple )?Correct(?:ed|able) error (?:message )?received'
    - '^kernel: Memory failure: 0x\w+: corrupted page was clean'
  role: harmless
  explanation: the hardware corrected an error, or logged one without a severity; no program is harmed by that
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/edac/edac_mc.c
  examples:
    match:
      - 'kernel: EDAC MC0: 12 CE on mc#0csrow#2channel#1 (csrow:2 channel:1 page:0x1f offset:0x0 grain:64 syndrome:0x80)'
      - 'kernel: {7}[Hardware Error]: It has been corrected by h/w and requires no further action'
      - 'kernel: [Hardware Error]: Corrected error, no action required.'
      - 'kernel: [Hardware Error]: CPU:2 (19:1:1) MC17_STATUS[Over|CE|MiscV|AddrV|-|-|SyndV|CECC|-|-|-]: 0xdc2040000000011b'
      - 'kernel: mce: [Hardware Error]: CPU 0: Machine Check: 0 Bank 7: 9c00004001010091'
      - 'kernel: pcieport 0000:00:03.1: PCIe Bus Error: severity=Correctable, type=Data Link Layer, (Transmitter ID)'

- id: node-memory-uncorrected
  medium: node-log
  patterns:
    - '^kernel: EDAC \w+: (?:\d+ )?UE\b'
    - '^kernel: .*Uncorrected hardware memory error in user-access'
    - '^kernel: (?:Memory failure: |MCE|mce: ).* due to hardware memory corruption'
    - '^kernel: Memory failure: 0x\w+: forcibly killing '
    - '^kernel: (?:mce: )?(?:Memory error not recovered|Uncorrected memory error in page)'
  cause: hardware
  incident: node
  severity: fatal
  explanation: the node's memory had an error that could not be corrected
  advice:
    - text: Resubmit the job on other nodes. The node needs its memory tested or replaced.
  source: https://github.com/torvalds/linux/blob/v6.1/mm/memory-failure.c
  examples:
    match:
      - 'kernel: EDAC MC1: 1 UE on DIMM_B2 (channel:1 slot:0 page:0x1f offset:0x0 grain:32)'
      - 'kernel: Memory failure: 0x1f: Killing a.out:77 due to hardware memory corruption'
      - 'kernel: mce: Memory error not recovered'

- id: node-machine-check
  medium: node-log
  patterns:
    - '^kernel: .*CPU ?#?\d+: Machine Check Exception'
    - '^kernel: .*\[Hardware Error\]: +(?:event severity: fatal|Error \d+, type: fatal|System Fatal error|Uncorrected, software \w+ error|Machine check: Processor context corrupt)'
    - '^kernel: Kernel panic - not syncing: (?:Fatal (?:local )?[Mm]achine check|Fatal hardware error|Machine check|Asynchronous SError)'
    - '^kernel: SError Interrupt on CPU\d+'
    - '^kernel: MCE: CPU\d+: machine check \((?:Severe|Fatal)\).*\[Not recovered\]'
  cause: hardware
  incident: node
  severity: fatal
  explanation: the node's processor reported a hardware error that could not be corrected
  advice:
    - text: Resubmit the job on other nodes. The event log of the node's BMC should name the part.
  source: https://github.com/torvalds/linux/blob/v6.1/arch/x86/kernel/cpu/mce/core.c
  examples:
    match:
      - 'kernel: mce: [Hardware Error]: CPU 2: Machine Check Exception: 5 Bank 4: be00000000800400'
      - 'kernel: [Hardware Error]: Uncorrected, software restartable error.'
      - 'kernel: Kernel panic - not syncing: Fatal local machine check'
      - 'kernel: SError Interrupt on CPU3, code 0x00000000be000011 -- SError'

- id: node-hardware-recoverable
  medium: node-log
  patterns:
    - '^kernel: .*\[Hardware Error\]: +(?:event severity|Error \d+, type): recoverable'
    - '^kernel: .*\[Hardware Error\]: .* MC\d+_STATUS\[[^\]]*\|UE\|'
    - '^kernel: .*CPU \d+: Machine Check(?: Event)?: \w+ Bank \d+: [abef][0-9a-f]{15}'
    - '^kernel: Memory failure: 0x\w+: (?:recovery action for|already hardware poisoned)'
    - '^kernel: .*PCIe Bus Error: severity=Uncorrect(?:ed|able) \(Non-Fatal\)'
    - '^kernel: .*AER: (?:Multiple )?Uncorrect(?:ed|able) \(Non-Fatal\) error'
    - '^kernel: NMI: (?:PCI system error|IOCK error)'
  unless:
    - 'recovery action for (?:free|clean) '
  cause: hardware
  confidence: medium
  explanation: the node had an uncorrected hardware error that the kernel survived, though a program may not have
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/firmware/efi/cper.c
  examples:
    match:
      - 'kernel: {2}[Hardware Error]: event severity: recoverable'
      - 'kernel: Memory failure: 0x1f: recovery action for dirty LRU page: Recovered'
      - 'kernel: mce: [Hardware Error]: CPU 0: Machine Check: 0 Bank 13: fe00004001010091'
    no_match:
      - 'kernel: Memory failure: 0x1f: recovery action for free buddy page: Recovered'

- id: node-pcie-fatal
  medium: node-log
  patterns:
    - '^kernel: \S+ (?P<device>\S+): (?:AER: )?PCIe Bus Error: severity=Uncorrect(?:ed|able) \(Fatal\)'
    - '^kernel: \S+ (?P<device>\S+): AER: (?:Multiple )?Uncorrect(?:ed|able) \(Fatal\) error'
    - '^kernel: \S+ (?P<device>\S+): DPC: containment event'
  cause: hardware
  incident: node
  explanation: a PCIe device of the node was cut off by a fatal bus error
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/pci/pcie/aer.c
  examples:
    match:
      - 'kernel: pcieport 0000:00:03.1: PCIe Bus Error: severity=Uncorrected (Fatal), type=Transaction Layer, (Receiver ID)'
      - 'kernel: pcieport 0000:00:03.1: DPC: containment event, status:0x1f01 source:0x0000'

- id: node-overheated
  medium: node-log
  patterns:
    - '^kernel: .*: critical temperature reached'
  cause: hardware
  incident: node
  explanation: the node overheated and shut itself down
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/thermal/thermal_core.c
  examples:
    match:
      - 'kernel: thermal thermal_zone0: acpitz: critical temperature reached, shutting down'

- id: node-throttled
  medium: node-log
  patterns:
    - '^kernel: (?:mce: )?CPU\d+: \w+ temperature (?:is )?above threshold, cpu clock'
  role: harmless
  explanation: a hot processor slowed itself down
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/thermal/intel/therm_throt.c
  examples:
    match:
      - 'kernel: CPU4: Package temperature is above threshold, cpu clock is throttled (total events = 9)'

- id: node-disk-failed
  medium: node-log
  patterns:
    - '^kernel: (?:\w+: )?critical medium error, dev (?P<device>(?:sd|nvme)\w+)'
    - '^kernel: nvme (?P<device>nvme\d+): (?:controller is down; will reset|Removing after probe failure|Disabling device after reset failure)'
  cause: hardware
  incident: node
  confidence: medium
  explanation: a local disk of the node is failing
  source: https://github.com/torvalds/linux/blob/v6.1/block/blk-mq.c
  examples:
    match:
      - 'kernel: blk_update_request: critical medium error, dev sda, sector 2048 op 0x0:(READ) flags 0x0 phys_seg 1 prio class 0'
      - 'kernel: nvme nvme1: controller is down; will reset: CSTS=0xffffffff, PCI_STATUS=0xffff'

- id: node-disk-error
  medium: node-log
  patterns:
    - '^kernel: (?:\w+: )?I/O error, dev (?P<device>(?:sd|nvme|vd)\w+)'
    - '^kernel: Buffer I/O error on dev(?:ice)? (?P<device>(?:sd|nvme|vd|md|dm-)\w+)'
    - '^kernel: nvme (?P<device>nvme\d+): I/O .* timeout, (?:reset|disable) controller'
  cause: hardware
  confidence: low
  explanation: a read or write on a local disk of the node failed
  source: https://github.com/torvalds/linux/blob/v6.1/block/blk-mq.c
  examples:
    match:
      - 'kernel: I/O error, dev nvme0n1, sector 2048 op 0x1:(WRITE) flags 0x0 phys_seg 1 prio class 2'
    no_match:
      - 'kernel: I/O error, dev loop3, sector 0 op 0x0:(READ) flags 0x0 phys_seg 1 prio class 2'
      - 'kernel: blk_update_request: I/O error, dev sr0, sector 0'

- id: node-kernel-panic
  medium: node-log
  patterns:
    - '^kernel: (?:-+\[ end )?Kernel panic(?: - not syncing)?:'
    - '^kernel: (?:NMI watchdog: |watchdog: )?(?:CPU\d+: )?Watchdog detected hard LOCKUP on cpu'
    - '^kernel: (?:[Ww]atchdog:? )CPU[ :]\d+ (?:(?:self-)?detected h|H)ard LOCKUP'
    - '^kernel: (?:traps: )?PANIC: double fault'
    - '^kernel: LustreError: \d+:\d+:\(\S+\) LBUG'
    - '^ipmievd: (?:\S+: )?(?:Linux kernel panic: |OS (?:Critical )?Stop\S* sensor .*Run-time critical stop(?: Asserted)?$)'
  cause: node-failure
  severity: fatal
  explanation: the node's kernel crashed or locked up
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/panic.c
  general: true
  examples:
    match:
      - 'kernel: Kernel panic - not syncing: Fatal exception in interrupt'
      - 'kernel: ---[ end Kernel panic - not syncing: Attempted to kill init! exitcode=0x0000000b ]---'
      - 'kernel: watchdog: CPU 8 self-detected hard LOCKUP @ queued_spin_lock_slowpath+0x1c/0x90'
      - 'ipmievd: Linux kernel panic: Fatal excep'
      - 'kernel: NMI watchdog: Watchdog detected hard LOCKUP on cpu 12'
      - 'kernel: LustreError: 77:0:(osc_cache.c:1141:osc_extent_make_ready()) LBUG'

- id: node-kernel-oops
  medium: node-log
  patterns:
    - '^kernel: BUG: (?:[Kk]ernel NULL pointer dereference|[Uu]nable to handle (?:kernel|page fault)|\w* ?stack guard page was hit|Bad page (?:state|map) in process)'
    - '^kernel: Unable to handle kernel .*(?:at virtual address|at address)'
    - '^kernel: (?:Internal error: )?Oops\b.* \[#\d+\]'
    - '^kernel: (?:invalid opcode|divide error|stack segment|double fault): \w+ \[#\d+\]'
    - '^kernel: Fixing recursive fault but reboot is needed'
    - '^kernel: kernel BUG at \S+'
    - '^kernel: (?:Oops: )?general protection fault(?:, [^:]*)?: \w+ \[#\d+\]'
  cause: node-failure
  confidence: medium
  explanation: the node's kernel hit a bug, and killed the process that was in it
  source: https://github.com/torvalds/linux/blob/v6.1/arch/x86/mm/fault.c
  examples:
    match:
      - 'kernel: BUG: kernel NULL pointer dereference, address: 0000000000000008'
      - 'kernel: Oops: 0002 [#1] SMP'
      - 'kernel: Internal error: Oops: 96000004 [#1] SMP'
      - 'kernel: Oops: Kernel access of bad area, sig: 11 [#1]'
      - 'kernel: invalid opcode: 0000 [#1] SMP PTI'
      - 'kernel: general protection fault, probably for non-canonical address 0xdead000000000100: 0000 [#1] SMP NOPTI'

- id: node-kernel-stall
  medium: node-log
  patterns:
    - '^kernel: (?:\w+ )?(?:watchdog: )?BUG: soft lockup - CPU#\d+ stuck'
    - '^kernel: (?:rcu: )?INFO: rcu_\w+ (?:self-)?detected (?:expedited )?stall'
    - '^kernel: BUG: workqueue lockup - pool .* stuck for'
  cause: node-failure
  confidence: low
  explanation: a processor of the node was stuck in the kernel for many seconds
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/watchdog.c
  examples:
    match:
      - 'kernel: NMI watchdog: BUG: soft lockup - CPU#3 stuck for 23s! [a.out:77]'
      - 'kernel: BUG: soft lockup - CPU#3 stuck for 67s! [a.out:77]'
      - 'kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 23s! [a.out:77]'

- id: node-task-blocked
  medium: node-log
  patterns:
    - '^kernel: INFO: task .{1,32}:\d+ blocked for more than \d+ seconds'
  cause: hang
  confidence: low
  severity: warning
  explanation: a process on the node waited in the kernel for minutes, most often for storage
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/hung_task.c
  examples:
    match:
      - 'kernel: INFO: task a.out:77 blocked for more than 120 seconds.'

- id: node-program-crash
  medium: node-log
  patterns:
    - '^kernel: .{1,32}\[\d+\]:? segfault (?:at|\(11\) at) '
    - '^kernel: (?:traps: )?.{1,32}\[\d+\] (?:trap (?:invalid opcode|divide error|stack segment|int3|alignment check|overflow|bounds|simd exception)|general protection(?: fault)?) ip:'
    - '^kernel: .{1,32}\[\d+\]: unhandled (?:exception: |level \d \w+ fault|signal \d+ at)'
  cause: app-crash
  confidence: medium
  explanation: a program on the node crashed; the line does not say whose it was
  source: https://github.com/torvalds/linux/blob/v6.1/arch/x86/kernel/traps.c
  examples:
    match:
      - 'kernel: a.out[77]: segfault at 0 ip 0000000000401136 sp 00007ffc00000000 error 6 in a.out[401000+1000] likely on CPU 3 (core 3, socket 0)'
      - 'kernel: traps: a.out[77] trap divide error ip:401136 sp:7ffc00000000 error:0 in a.out[401000+1000]'
      - 'kernel: a.out[77]: unhandled exception: DABT (lower EL), ESR 0x0000000092000046, level 2 translation fault in a.out[400000+1000]'
