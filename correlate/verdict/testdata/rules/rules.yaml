# A small catalogue of its own, so that these tests are about the weighing and not the wording of the real rules.
- id: segfault
  patterns: ['(?P<node>n\d+): task \d+: Segmentation fault']
  cause: app-crash
  severity: fatal
  explanation: the program died of a segmentation fault
  advice: [{text: Take a backtrace from a core file., command: ulimit -c unlimited}]
  examples: {match: ['n02: task 1: Segmentation fault']}
- id: any-signal
  patterns: ['Signal: \w+']
  cause: app-crash
  severity: fatal
  general: true
  confidence: medium
  explanation: the program died of a signal
  examples: {match: ['Signal: Floating point exception']}
- id: any-error
  patterns: ['^error: ']
  cause: app-error
  general: true
  confidence: low
  explanation: the program reported an error
  examples: {match: ['error: bad input']}
- id: traceback
  patterns: ['^ValueError: (?P<detail>.+)']
  cause: app-error
  severity: fatal
  explanation: Python stopped at an exception
  examples: {match: ['ValueError: bad mesh']}
- id: not-found
  patterns: ['command not found']
  cause: environment
  explanation: a command was not found
  examples: {match: ['module: command not found']}
- id: undeliverable
  patterns: ['(?P<node>n\d+): UNDELIVERABLE(?: to (?P<peer>\S+))?']
  cause: fabric
  role: witness
  explanation: messages to a peer could not be delivered
  advice: [{text: Resubmit the job. Its code is not at fault.}]
  examples: {match: ['n01: UNDELIVERABLE']}
- id: collective-timeout
  patterns: ['collective operation timeout']
  cause: hang
  confidence: medium
  explanation: a collective operation never finished
  examples: {match: ['collective operation timeout']}
- id: over-memory
  patterns: ['exceeded memory limit \((?P<bytes>\d+) > (?P<limit>\d+)\)']
  cause: memory-limit
  severity: fatal
  explanation: the job passed its memory limit
  examples: {match: ['exceeded memory limit (2 > 1)']}
- id: prolog
  patterns: ['Error running slurm prolog']
  cause: launch
  explanation: the prolog failed
  examples: {match: ['Error running slurm prolog: 1']}
- id: node-lost
  patterns: ['Node failure on (?P<peer>\S+)']
  cause: node-failure
  explanation: a node failed
  examples: {match: ['Node failure on n04']}
- id: ended-node-failure
  patterns: ['ON (?P<node>\S+) CANCELLED DUE TO NODE FAILURE']
  cause: node-failure
  role: ending
  explanation: the scheduler ended the job for a lost node
  examples: {match: ['ON n03 CANCELLED DUE TO NODE FAILURE']}
- id: ended-time-limit
  patterns: ['DUE TO TIME LIMIT']
  cause: time-limit
  role: ending
  explanation: the job ran out of time
  examples: {match: ['CANCELLED DUE TO TIME LIMIT']}
- id: ended-cancelled
  patterns: ['JOB CANCELLED$']
  cause: cancelled
  role: ending
  confidence: medium
  explanation: the job was cancelled
  examples: {match: ['JOB CANCELLED']}

- id: log-oom-limit
  medium: node-log
  patterns: ['CONSTRAINT_MEMCG']
  cause: memory-limit
  explanation: the kernel killed a process at a memory limit
  examples: {match: ['CONSTRAINT_MEMCG']}
- id: log-oom-node
  medium: node-log
  patterns: ['global_oom']
  cause: memory-exhausted
  explanation: the node ran out of memory
  examples: {match: ['global_oom']}
- id: log-uncorrected
  medium: node-log
  patterns: ['UE memory read error']
  cause: hardware
  explanation: the node's memory had an error that could not be corrected
  advice: [{text: Resubmit the job on other nodes. The node needs its memory tested.}]
  examples: {match: ['UE memory read error']}
- id: log-corrected
  medium: node-log
  patterns: ['CE memory read error']
  role: harmless
  explanation: the hardware corrected an error
  examples: {match: ['CE memory read error']}
- id: log-xid
  medium: node-log
  patterns: ['Xid 79']
  cause: gpu-fault
  explanation: a GPU fell off the bus
  examples: {match: ['Xid 79']}
- id: log-link-down
  medium: node-log
  patterns: ['Link down']
  cause: fabric
  explanation: the node's link went down
  examples: {match: ['Link down']}
- id: log-peer-lost
  medium: node-log
  patterns: ['parked (?P<peer>\S+)']
  cause: fabric
  confidence: medium
  explanation: the node gave up on a peer
  examples: {match: ['parked 6275']}
- id: log-evicted
  medium: node-log
  patterns: ['client was evicted']
  cause: filesystem
  explanation: a file server evicted the node
  examples: {match: ['client was evicted']}
