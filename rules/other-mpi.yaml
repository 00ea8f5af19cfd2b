# HPE's MPT, IBM's Spectrum MPI and Platform MPI, and Charm++.

- id: mpt.cannot-start
  cause: comm-setup
  severity: fatal
  explanation: MPT could not start the program
  patterns:
    - 'MPT ERROR: (?:Cannot run application|could not run executable|Unable to (?:connect|launch)|.*not started with mpi)'
    - 'MPT: Launcher network accept \(MPI_LAUNCH_TIMEOUT\) timed out'
  advice:
    - text: Load the same version of MPT as the program was built with, and check the program's path.
  source: https://github.com/ESCOMP/CTSM/issues/655
  examples:
    match:
      - 'MPT ERROR: Cannot run application.'

- id: mpt.rank-died
  role: aftermath
  explanation: a rank ended, and the output does not say why
  patterns:
    - 'MPT: shepherd terminated: (?P<node>\S+)'
    - 'MPI_COMM_WORLD rank (?P<rank>\d+) has terminated without calling MPI_Finalize'
  source: https://github.com/ufs-community/ufs-weather-model/issues/698
  examples:
    match:
      - 'MPT: shepherd terminated: r5i4n4 - job aborting'

- id: mpt.abort
  cause: app-error
  role: aftermath
  confidence: medium
  severity: fatal
  context: above
  blame: unknown
  explanation: the program called MPI_Abort
  patterns:
    - 'MPT ERROR: Rank (?P<rank>\d+)\(g:\d+\) is aborting with error code'
  advice:
    - text: The program gave up by itself. Its reason is usually printed just before, or in its own log.
  source: https://github.com/NGEET/fates/issues/368
  examples:
    match:
      - 'MPT ERROR: Rank 3(g:3) is aborting with error code 1001.'

- id: mpi.error
  cause: comm-library
  role: witness
  confidence: medium
  general: true
  explanation: the communication library reported an error
  patterns:
    - 'MPT ERROR: (?P<detail>.+)'
    - '\b(?:PAMI|LAPI|DMAPP|SHMEM|LIBSMA|ARMCI|MVAPICH2?|MPICH2?|Tofu)\b ?(?:ERROR|[Ee]rror|FATAL)\b:? (?P<detail>[^\[].*)'
    - '^Abort: (?P<detail>.*(?:vbuf|ibv_|rdma|HCA|\bQP\b).*)'
    - 'MPI Application rank \d+ .*MPI_Init: (?P<detail>.+)'
    - 'detected IB (?:secondary )?CQE completion error [1-9]'
  unless:
    - 'received signal'
  advice:
    - text: Try another transport, or a newer version of the library.
  source: https://github.com/ESCOMP/CTSM/issues/654
  examples:
    match:
      - '0:MPT ERROR: ibdev_multirail.c:progress_xrc_recv:7364 XRC recv QP to RTR: (unknown error) (22)'
      - 'Hostname a30n12, PAMI task 2184 detected IB secondary CQE completion error 2 (vendor code 0x68)'

- id: charm.abort
  cause: app-error
  role: aftermath
  confidence: medium
  severity: fatal
  context: below
  blame: unknown
  explanation: the program aborted through Charm++
  patterns:
    - 'Processor (?P<rank>\d+) Exiting: Called CmiAbort'
  advice:
    - text: The next line gives the reason.
  examples:
    match:
      - '------------- Processor 3 Exiting: Called CmiAbort ------------'
