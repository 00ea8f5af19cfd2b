# Network adapters, their links, and Slingshot's retry handler.

- id: node-link-down
  medium: node-log
  patterns:
    - '^kernel: mlx[45]_\w+:? (?:\S+ )?(?P<device>[\w.]+): Link [Dd]own'
    - '^kernel: .*\b(?P<device>\w+): Port: \d+ Link DOWN'
    - '^kernel: hfi1 \S+ (?P<device>hfi1_\d+): (?:\w+: )?(?:8051: Link down|Link down reason: )'
    - '^kernel: .*\b(?P<device>cxi\d+)\[\w*\]:? CXI_EVENT_LINK_DOWN'
    - '^kernel: .*\b(?P<device>cxi\d+)\[\w*\]:? .*: link down alert'
  cause: fabric
  incident: link
  explanation: the node's link to the fabric went down
  advice:
    - text: Resubmit the job. If the link drops again, its cable or port needs attention.
  source: https://github.com/HewlettPackard/shs-cxi-driver
  examples:
    match:
      - 'kernel: mlx5_core 0000:01:00.0 eth2: Link down'
      - 'kernel: mlx4_en: eth2: Link Down'
      - 'kernel: hfi1 0000:01:00.0: hfi1_0: 8051: Link down'
      - 'kernel: cxi_core 0000:01:00.0: cxi0[hsn0] CXI_EVENT_LINK_DOWN'

- id: node-cable
  medium: node-log
  patterns:
    - '^kernel: mlx5_core (?P<device>\S+): .*Port module event(?:\[error\])?: module \d+, Cable (?:unplugged|error)'
    - '^kernel: hfi1 \S+ (?P<device>hfi1_\d+): \w+: QSFP module removed'
    - '^kernel: .*\b(?P<device>cxi\d+)\[\w*\]:? (?:Cable removed|Bad cable present)'
  cause: fabric
  incident: link
  explanation: the node's adapter found its cable unplugged or faulty
  advice:
    - text: Resubmit the job on other nodes. The cable needs reseating or replacing.
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/events.c
  examples:
    match:
      - 'kernel: mlx5_core 0000:01:00.0: Port module event[error]: module 1, Cable error, High Temperature'
      - 'kernel: cxi_ss1 0000:01:00.0: cxi0[hsn0] Cable removed'

- id: node-link-degraded
  medium: node-log
  patterns:
    - '^kernel: hfi1 \S+ (?P<device>hfi1_\d+): (?:8051: Link width downgrade|Link .*downgrade.*, downing link)'
    - '^kernel: mlx[45]_\w+:? (?:\S+ )?(?P<device>[\w.]+): T[Xx] timeout'
    - '^kernel: .*NETDEV WATCHDOG: .*transmit queue \d+ timed out'
    - '^kernel: (?P<device>ib\w+): transmit timeout: latency'
    - '^kernel: \S+ \S+ (?P<device>[\w.]+): (?:\w+ )?NIC Link is Down'
  cause: fabric
  confidence: low
  severity: warning
  explanation: a network link of the node faltered; the job may not have used it
  source: https://github.com/torvalds/linux/blob/v6.1/net/sched/sch_generic.c
  examples:
    match:
      - 'kernel: hfi1 0000:01:00.0: hfi1_0: 8051: Link width downgrade'
      - 'kernel: NETDEV WATCHDOG: ib0 (mlx5_core): transmit queue 3 timed out'
      - 'kernel: ixgbe 0000:01:00.0 eno1: NIC Link is Down'

- id: node-link-up
  medium: node-log
  patterns:
    - '^kernel: mlx[45]_\w+:? (?:\S+ )?(?P<device>[\w.]+): Link [Uu]p'
    - '^kernel: mlx5_core (?P<device>\S+): .*Port module event: module \d+, Cable plugged'
    - '^kernel: .*\b(?P<device>\w+): Port: \d+ Link ACTIVE'
    - '^kernel: hfi1 \S+ (?P<device>hfi1_\d+): 8051: Link up'
    - '^kernel: .*\b(?P<device>cxi\d+)\[\w*\]:? (?:CXI_EVENT_LINK_UP|Cable inserted)'
  role: harmless
  explanation: the node's link to the fabric came up
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/en_main.c
  examples:
    match:
      - 'kernel: mlx5_core 0000:01:00.0 eth2: Link up'
      - 'kernel: cxi_ss1 0000:01:00.0: cxi0[hsn0] CXI_EVENT_LINK_UP'

- id: node-adapter-failed
  medium: node-log
  patterns:
    - '^kernel: mlx5_core (?P<device>\S+): .*(?:device''s health compromised|Fatal error \d+ detected|health recovery fail|health recovery flow aborted|PCI slot is unavailable)'
    - '^kernel: mlx4_core (?P<device>\S+): Internal error detected'
  cause: fabric
  incident: node
  severity: fatal
  explanation: the node's fabric adapter stopped working
  advice:
    - text: Resubmit the job on other nodes. The adapter needs a reset, and its firmware checked.
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/health.c
  examples:
    match:
      - 'kernel: mlx5_core 0000:01:00.0: poll_health:795:(pid 0): Fatal error 1 detected'
      - 'kernel: mlx4_core 0000:01:00.0: Internal error detected:'

- id: node-adapter-error
  medium: node-log
  patterns:
    - '^kernel: mlx5_core (?P<device>\S+): .*(?:Health issue observed|timeout\. Will cause a leak of a command resource|High temperature on sensors)'
  cause: fabric
  confidence: medium
  explanation: the firmware of the node's fabric adapter reported an error, or did not answer
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/health.c
  examples:
    match:
      - 'kernel: mlx5_core 0000:01:00.0: wait_func:1137:(pid 77): CREATE_QP(0x500) timeout. Will cause a leak of a command resource'

- id: node-cxi-switch-parked
  medium: node-log
  patterns:
    - '^cxi_rh\S*: .*Adding switch=(?P<peer>\d+) to parked switches'
  cause: fabric
  incident: switch
  explanation: Slingshot's retry handler gave up on a whole switch, since several of its nodes did not answer
  advice:
    - text: Resubmit the job. The node that logged this is only a witness.
  source: https://github.com/HewlettPackard/shs-libcxi/tree/main/retry_handler
  examples:
    match:
      - 'cxi_rh: Adding switch=128 to parked switches'

- id: node-cxi-peer-lost
  medium: node-log
  patterns:
    - '^cxi_rh\S*: .*Adding nid=(?P<peer>\d+) \(mac=\S+\) to parked list'
    - '^cxi_rh\S*: .*now cancelling all \d+ SPTs on the sct=\d+ \(nid=(?P<peer>\d+)'
    - '^cxi_rh\S*: .*since target nid=(?P<peer>\d+) \(mac=\S+\) (?:switch )?was determined down'
    - '^cxi_rh\S*: .*cancelling spt=\d+ which was retried \d+ times'
    - '^cxi_rh\S*: .*will close sct=\d+\. spt=\d+ was retried due to timeouts'
  cause: fabric
  confidence: medium
  explanation: Slingshot's retry handler gave up on a peer; the fault may be on the path, or the peer may have died
  source: https://github.com/HewlettPackard/shs-libcxi/tree/main/retry_handler
  examples:
    match:
      - 'cxi_rh: Adding nid=131 (mac=00:00:83) to parked list'
      - 'cxi_rh: closing sct=9 since target nid=131 (mac=00:00:83) switch was determined down'
    no_match:
      - 'cxi_rh: down_switch_nid_count (3)'
      - 'cxi_rh: Removing nid=131 (mac=00:00:83) from parked list'

- id: node-lnet-timeout
  medium: node-log
  patterns:
    - '^kernel: (?:LNet|Lustre)(?:Error)?: .*Timed out (?:RDMA with|tx for) (?P<peer>[^\s:]+)'
    - '^kernel: (?:LNet|Lustre)(?:Error)?: .*Timed out tx: '
  cause: fabric
  confidence: medium
  explanation: Lustre's network layer timed out on a peer; a dead file server gives the same line
  source: https://github.com/lustre/lustre-release/blob/master/lnet/klnds/o2iblnd/o2iblnd_cb.c
  examples:
    match:
      - 'kernel: LNet: 77:0:(o2iblnd_cb.c:3442:kiblnd_check_conns()) Timed out tx for 10.0.0.9@o2ib: 4 seconds'

# For five minutes after such a line, the node's links may be down: see docs/node-logs.md.
- id: node-starting
  medium: node-log
  patterns:
    - '^kernel: Linux version \d'
    - '^kernel: mlx5_core \S+ firmware version: '
  role: harmless
  explanation: the node booted, or loaded its fabric driver, which then reports each unused port as unplugged
  source: https://github.com/torvalds/linux/blob/v6.1/drivers/net/ethernet/mellanox/mlx5/core/main.c
  examples:
    match:
      - 'kernel: Linux version 5.14.0-427.el9.x86_64 (mockbuild@example) #1 SMP'
      - 'kernel: mlx5_core 0000:01:00.0: firmware version: 20.39.1002'
