# Cray MPICH, PALS and the Slingshot provider of libfabric.

- id: slingshot.undeliverable
  cause: fabric
  role: witness
  severity: fatal
  explanation: a peer could not be reached over Slingshot
  patterns:
    - '(?:- |\(|: |C_RC_)UNDELIVERABLE\b'
  advice:
    - text: 'Resubmit as it is, and tell the administrators: a switch, link or adapter may have failed.'
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_cxi.7.md
  examples:
    match:
      - 'MPIDI_OFI_handle_cq_error(1067): OFI poll failed (ofi_events.c:1069:MPIDI_OFI_handle_cq_error:Input/output error - UNDELIVERABLE)'
    no_match:
      - 'mail to ana was undeliverable'

- id: slingshot.ptlte-not-found
  cause: comm-library
  role: witness
  confidence: medium
  severity: fatal
  explanation: "a message found no receiver: either a rank died first, or the adapter's message matching failed"
  patterns:
    - 'PTLTE_NOT_FOUND'
  advice: &software-matching
    - text: If no rank died first, match messages in software.
      command: export FI_CXI_RX_MATCH_MODE=software
    - text: Older systems have these settings in its place.
      command: export FI_CXI_MSG_OFFLOAD=0 FI_CXI_REQ_BUF_COUNT=200
  source: https://github.com/ofiwg/libfabric/issues/10072
  examples:
    match:
      - 'MPIDI_OFI_handle_cq_error(1062): OFI poll failed (ofi_events.c:1064:MPIDI_OFI_handle_cq_error:Input/output error - PTLTE_NOT_FOUND)'

- id: slingshot.match-entries
  cause: comm-library
  severity: fatal
  explanation: the adapter ran out of entries for matching messages
  patterns:
    - 'LE resources not recovered during flow control'
    - 'FI_CXI_RX_MATCH_MODE=\[hybrid\|software\] is required'
    - 'Flow control triggered due to failure to append LE|Software endpoint mode required'
  advice: *software-matching
  source: https://github.com/E3SM-Project/E3SM/issues/5057
  examples:
    match:
      - 'libfabric:4410:cxi:core:cxip_ux_onload_cb():2657<warn> RXC (0x2a:1) PtlTE 84:[Fatal] LE resources not recovered during flow control.'

- id: slingshot.queue-overflow
  cause: comm-library
  severity: fatal
  explanation: an event queue of the adapter overflowed
  patterns:
    - '(?:H/W|Cassini) Event Queue overflow detected'
    - 'Control EQ drops detected'
    - 'suspects a hang due to completion queue exhaustion'
  advice:
    - text: Make the completion queue larger.
      command: export FI_CXI_DEFAULT_CQ_SIZE=262144
  source: https://github.com/ofiwg/libfabric/issues/9286
  examples:
    match:
      - 'libfabric:4410:cxi:core:cxip_evtq_progress():404<warn> H/W Event Queue overflow detected.'

- id: slingshot.vni
  cause: comm-setup
  explanation: the step has no Slingshot network assigned to it
  patterns:
    - 'VNI_NOT_FOUND'
    - 'cxip_gen_auth_key failed'
    - 'cxil_alloc_lni.*(?:failed|error)|Failed to allocate LNI'
  advice:
    - text: Start it with the site's launcher. A step on one node may need to ask for a network, on Slurm with --network=single_node_vni.
  source: https://github.com/StanfordLegion/gasnet/issues/22
  examples:
    match:
      - 'MPIDI_OFI_handle_cq_error(1062): OFI poll failed (ofi_events.c:1064:MPIDI_OFI_handle_cq_error:Input/output error - VNI_NOT_FOUND)'

- id: slingshot.registration
  cause: comm-library
  explanation: the adapter could not map a buffer
  patterns:
    - 'cxil_map: write error'
  advice: &cache-monitor
    - text: Change how the registration cache watches memory.
      command: export FI_MR_CACHE_MONITOR=memhooks
    - text: Failing that, turn the cache off, which costs speed.
      command: export FI_MR_CACHE_MAX_COUNT=0
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_mr.3.md
  examples:
    match:
      - 'cxil_map: write error'

- id: cray.xpmem-attach
  cause: comm-library
  severity: fatal
  explanation: a rank could not map another's memory, a fault of the registration cache
  patterns:
    - 'xpmem_attach(?:\(\))?:? (?:failed|error)'
  advice: *cache-monitor
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_mr.3.md
  examples:
    match:
      - 'MPIDI_CRAY_XPMEM_do_attach(482): xpmem_attach failed on rank 11 (src_rank 2, vaddr 0x51c07a40, len 9600)'

- id: cray.no-gtl
  cause: comm-setup
  severity: fatal
  explanation: GPU-aware MPI is turned on, but the program is not linked with its library
  patterns:
    - 'GPU_SUPPORT_ENABLED is requested, but GTL library is not linked'
  advice:
    - text: Link again with the craype-accel module of the GPU loaded, or turn GPU support off.
      command: export MPICH_GPU_SUPPORT_ENABLED=0
  source: https://github.com/BLAST-WarpX/warpx/pull/2736
  examples:
    match:
      - 'MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked'

- id: cray.gtl
  cause: comm-library
  confidence: medium
  explanation: GPU-aware MPI could not share a buffer between ranks
  patterns:
    - '\(GTL DEBUG: \d+\) (?P<detail>\w+: [^,]+)'
  unless:
    - 'out of memory|illegal memory'
  advice:
    - text: Check that each rank can see the GPUs of the others on its node, or turn direct sharing off.
      command: export MPICH_GPU_IPC_ENABLED=0
  examples:
    match:
      - '(GTL DEBUG: 2) cuIpcOpenMemHandle: invalid argument, CUDA_ERROR_INVALID_VALUE, line no 360'

- id: cray.node-failed
  cause: node-failure
  severity: fatal
  late: true
  explanation: the launcher reports that a node failed
  patterns:
    - 'Received node (?:event ec_node_(?:failed|unavailable)|failed or halted event)'
    - 'ping failed on (?P<node>[\w.-]+): (?:No reply from (?P<peer>[\w-]+))?'
    - 'ping (?:RPC )?timeout from (?P<peer>[\w-]+)'
  advice:
    - text: Resubmit as it is.
  examples:
    match:
      - '[NID 00412] Apid 4101 killed. Received node event ec_node_failed for nid 418'

- id: cray.oom
  cause: memory-exhausted
  severity: fatal
  late: true
  explanation: the node ran out of memory, and killed a rank
  patterns:
    - 'OOM killer terminated this process'
  advice:
    - text: Run fewer ranks on each node, or use more nodes.
  source: https://github.com/hpc-uk/archer-benchmarks
  examples:
    match:
      - '[NID 00412] 2026-03-02 10:00:00 Apid 4101: OOM killer terminated this process.'

- id: cray.gni
  cause: fabric
  role: witness
  confidence: medium
  explanation: a transaction failed on the Aries or Gemini network
  patterns:
    - 'GNI_RC_TRANSACTION_ERROR|SOURCE_SSID_?\w*:\w+|MPID_nem_gni_check_localCQ.*unrecoverable network error'
  advice:
    - text: If no rank died first, resubmit as it is, and tell the administrators.
  examples:
    match:
      - 'MPID_nem_gni_check_localCQ(1056): unrecoverable network error: GNI_RC_TRANSACTION_ERROR'

- id: cray.pmi
  cause: comm-setup
  role: witness
  confidence: medium
  explanation: Cray's PMI could not connect the ranks
  patterns:
    - '\]:_?(?:pmi|pmiu)\w*:.*(?:failed|timeout|timed out|returned -1|[Ee]rror)'
    - '\[PE_\d+\]:\s*inet_\w+:.*failed'
  unless:
    - '_pmi2_kvs_get'
  advice:
    - text: 'Check that every rank starts, and in time: a slow filesystem can delay some. Otherwise resubmit.'
  examples:
    match:
      - 'Mon Mar  2 10:00:01 2026: [PE_128]:_pmi_mmap_tmp: Warning bootstrap barrier failed: num_syncd=31, pes_this_node=32, timeout=180 secs'
