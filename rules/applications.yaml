# The large simulation codes.

- id: gromacs.unstable
  cause: app-error
  explanation: the simulated system blew up
  patterns:
    - 'Too many LINCS warnings'
    - '[Ww]ater molecules? .*can ?not be settled'
    - 'particles communicated to PME rank \d+ are more than'
    - 'total potential energy is -?nan'
  advice:
    - text: Minimise and equilibrate for longer, check the topology, or shorten the time step.
  source: https://github.com/gromacs/gromacs/blob/HEAD/docs/user-guide/run-time-errors.rst
  examples:
    match:
      - 'Too many LINCS warnings (1000)'

- id: gromacs.decomposition
  cause: app-error
  explanation: the system cannot be divided among this many ranks
  patterns:
    - 'There is no domain decomposition for \d+ (?:ranks|nodes)'
    - 'The number of ranks .* contains a large prime factor'
  advice:
    - text: Use fewer ranks, with more threads in each.
  source: https://github.com/gromacs/gromacs/blob/HEAD/docs/user-guide/run-time-errors.rst
  examples:
    match:
      - 'There is no domain decomposition for 96 ranks that is compatible with the given box'

- id: gromacs.fatal
  cause: app-error
  confidence: medium
  general: true
  needs: [gromacs.help]
  context: below
  blame: user
  explanation: GROMACS stopped with an error
  patterns:
    - '^(?:Fatal error|Error in user input|Inconsistency in user input|File input/output error|Internal error \(bug\)|Range checking error.*|Feature not implemented|Assertion failed|Memory allocation failed|Tolerance error|Simulation instability|Input error.*):$'
  advice:
    - text: The lines that follow give the reason.
  source: https://github.com/gromacs/gromacs/blob/HEAD/docs/user-guide/run-time-errors.rst
  examples:
    match:
      - 'Error in user input:'

- id: gromacs.help
  role: aftermath
  cause: app-error
  confidence: medium
  blame: unknown
  context: above
  explanation: GROMACS stopped with an error
  patterns:
    - 'For more information and tips for troubleshooting, please check the GROMACS'
  source: https://github.com/gromacs/gromacs/blob/HEAD/docs/user-guide/run-time-errors.rst
  examples:
    match:
      - 'For more information and tips for troubleshooting, please check the GROMACS'

- id: gromacs.quote
  role: harmless
  explanation: GROMACS signs off with a quotation
  patterns:
    - 'GROMACS reminds you: |^gcq#\d+: '
  source: https://github.com/gromacs/gromacs/blob/HEAD/docs/user-guide/run-time-errors.rst
  examples:
    match:
      - 'GROMACS reminds you: "Segmentation fault" (A. Student)'

- id: lammps.error
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  blame: user
  explanation: LAMMPS stopped with an error
  patterns:
    - '^ERROR(?: on proc (?P<rank>\d+))?: (?P<detail>.+) \(\S+\.(?:cpp|h):\d+\)$'
  advice:
    - text: 'Check the input. Lost or missing atoms mean that the system blew up: look at the starting structure and the time step.'
  source: https://github.com/lammps/lammps/blob/HEAD/src/error.cpp
  examples:
    match:
      - 'ERROR: Lost atoms: original 4000 current 3987 (src/thermo.cpp:488)'

- id: lammps.missing
  cause: environment
  severity: fatal
  explanation: LAMMPS lacks a file or a package that the input needs
  patterns:
    - 'ERROR(?: on proc \d+)?: (?P<detail>(?:Cannot open|Un(?:recognized|known) \w+ style).*) \(\S+\.cpp:\d+\)'
  advice:
    - text: Check the path, and which packages this build has.
      command: lmp -h
  source: https://github.com/lammps/lammps/blob/HEAD/src/error.cpp
  examples:
    match:
      - "ERROR: Unrecognized pair style 'reaxff' is part of the REAXFF package which is not enabled in this LAMMPS binary. (src/force.cpp:275)"

- id: namd.unstable
  cause: app-error
  explanation: the simulated system blew up
  patterns:
    - 'Atoms moving too fast'
    - 'Constraint failure in RATTLE algorithm'
    - 'Periodic cell has become too small for original patch grid'
    - 'Particle coordinate is (?:NaN|nan)'
  advice:
    - text: Minimise and equilibrate for longer, or shorten the time step.
  source: https://github.com/openmm/openmm/blob/HEAD/platforms/common/src/CommonKernels.cpp
  examples:
    match:
      - 'ERROR: Atoms moving too fast; simulation has become unstable (3 atoms on patch 12 pe 4).'

- id: vasp.error
  cause: app-error
  confidence: medium
  explanation: VASP stopped with an error
  patterns:
    - 'VERY BAD NEWS! internal error in subroutine'
    - 'ZBRENT: fatal error'
    - 'Error EDDDAV: Call to ZHEGV failed'
    - 'LAPACK: Routine ZPOTRF failed'
    - 'ERROR FEXC[PF]: supplied [Ee]xchange-correlation table'
    - '^(?:\w+:? )?internal error(?:,| \(| in [A-Z_]{4,})'
    - 'ERROR in subspace rotation|ERROR: SBESSELITER'
  advice:
    - text: Check the structure and the INCAR. A relaxation can often go on from CONTCAR.
  source: https://github.com/materialsproject/custodian/blob/HEAD/src/custodian/vasp/handlers.py
  examples:
    match:
      - 'ZBRENT: fatal error in bracketing'

- id: vasp.refused
  cause: app-error
  confidence: medium
  severity: fatal
  context: box
  explanation: VASP stopped with an error
  patterns:
    - 'I REFUSE TO CONTINUE WITH THIS SICK JOB'
  advice:
    - text: Resubmitting will not help. The box says what to change in the input.
  source: https://github.com/materialsproject/custodian/blob/HEAD/src/custodian/vasp/handlers.py
  examples:
    match:
      - '|       ---->  I REFUSE TO CONTINUE WITH THIS SICK JOB ... BYE!!! <----       |'

- id: espresso.error
  cause: app-error
  confidence: medium
  severity: fatal
  context: below
  explanation: Quantum ESPRESSO stopped with an error
  patterns:
    - 'Error in routine +(?P<detail>\S+) \( *\d+\)'
    - 'convergence NOT achieved after +\d+ iterations: stopping'
  advice:
    - text: The next line, and the file CRASH, give the reason.
  source: https://github.com/QEF/q-e/blob/HEAD/UtilXlib/error_handler.f90
  examples:
    match:
      - '     Error in routine cdiaghg (161):'

- id: cp2k.abort
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  context: box
  blame: user
  explanation: CP2K stopped with an error
  patterns:
    - '\[ABORT\]'
  advice:
    - text: The box around that line gives the reason.
  source: https://github.com/cp2k/cp2k/blob/HEAD/src/cp_error_handling.F
  examples:
    match:
      - ' * [ABORT]                                                                     *'

- id: gaussian.memory
  cause: memory-exhausted
  severity: fatal
  explanation: Gaussian could not get the memory that it needs
  patterns:
    - 'galloc: +could not allocate memory'
    - 'Out-of-memory error in routine'
  advice:
    - text: Set %mem somewhat below the job's memory, and raise both if need be.
  source: https://github.com/liyuanhe211/Solution_for_Every_Gaussian_Error_Message
  examples:
    match:
      - 'galloc:  could not allocate memory.'

- id: gaussian.scratch
  cause: disk-quota
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: Gaussian could not write its scratch file, most often for lack of space
  patterns:
    - 'Erroneous write\. Write'
  advice:
    - text: Point GAUSS_SCRDIR at a larger filesystem.
  source: https://github.com/liyuanhe211/Solution_for_Every_Gaussian_Error_Message
  examples:
    match:
      - 'Erroneous write. Write 8192 instead of 16384.'

- id: gaussian.error
  cause: app-error
  confidence: medium
  severity: fatal
  context: above
  explanation: Gaussian stopped with an error
  patterns:
    - 'Error termination (?:via Lnk1e|request processed by link)'
  advice:
    - text: The lines before it give the reason. The segmentation fault that may follow is only how Gaussian exits.
  source: https://github.com/liyuanhe211/Solution_for_Every_Gaussian_Error_Message
  examples:
    match:
      - ' Error termination via Lnk1e in /opt/g16/l502.exe at Mon Mar  2 10:00:01 2026.'

- id: orca.error
  cause: app-error
  role: aftermath
  confidence: medium
  context: above
  blame: unknown
  explanation: ORCA stopped with an error
  patterns:
    - 'ORCA finished by error termination in'
    - '\. ?\. ?\.+ aborting the run'
  advice:
    - text: The lines before it give the reason. Check that %maxcore times the number of processes fits the job's memory.
  source: https://github.com/ReactionMechanismGenerator/ARC/issues/769
  examples:
    match:
      - 'ORCA finished by error termination in SCF'

- id: openfoam.error
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  context: below
  blame: user
  explanation: OpenFOAM stopped with an error
  patterns:
    - '--> FOAM FATAL (?:IO )?ERROR'
  advice:
    - text: The lines that follow name the file and the entry.
  source: https://github.com/OpenFOAM/OpenFOAM-dev/blob/HEAD/src/OpenFOAM/db/error/error.C
  examples:
    match:
      - '--> FOAM FATAL IO ERROR:'

- id: openfoam.diverged
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: OpenFOAM died of a signal, most often because the solution diverged
  patterns:
    - 'Foam::sig(?:Fpe|Segv)::sigHandler'
  advice:
    - text: Check the mesh and the boundary conditions, and shorten the time step.
      command: checkMesh
  source: https://github.com/OpenFOAM/OpenFOAM-dev/blob/HEAD/src/OSspecific/POSIX/signals/sigFpe.C
  examples:
    match:
      - '#1  Foam::sigFpe::sigHandler(int) at ??:?'

- id: model.unstable
  cause: app-error
  confidence: medium
  explanation: the model became unstable
  patterns:
    - 'points exceeded (?:[vw]_)?(?:cfl|CFL)'
    - '(?i)\bNaNs? (?:detected|encountered|found) in\b'
    - 'Divergence detected in AMG solver'
  unless:
    - '(?i)\bno NaN|\bwarn|skip'
  advice:
    - text: Shorten the time step, and check the input near the place that is named.
  source: https://github.com/GIS4WRF/gis4wrf/issues/168
  examples:
    match:
      - 'd01 2026-03-02_10:00:00  12 points exceeded cfl=2 in domain d01 at time 2026-03-02_10:00:00 hours'
    no_match:
      - 'no NaNs found in the input'

- id: model.fatal
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  context: below
  blame: unknown
  explanation: the model stopped with an error
  patterns:
    - 'FATAL CALLED FROM FILE'
    - 'FATAL from PE +(?P<rank>\d+): (?P<detail>.+)'
    - '\bENDRUN:|\(shr_sys_abort\) ERROR'
    - 'amrex::(?:Abort|Error)::\d+::(?P<detail>.+)'
    - '^--- !(?:ERROR|BUG)$'
  advice:
    - text: That line and the next give the reason.
  source: https://github.com/wrf-model/WRF/blob/HEAD/frame/module_wrf_error.F
  examples:
    match:
      - 'FATAL CALLED FROM FILE:  <stdin>  LINE:     314'
      - '--- !ERROR'

- id: petsc.error
  cause: app-error
  confidence: medium
  general: true
  context: below
  blame: unknown
  explanation: PETSc reported an error
  patterns:
    - 'PETSC ERROR: -+ Error Message -+'
    - 'PETSC ERROR: (?P<detail>Error (?:in external library|reported by).*)'
  advice:
    - text: The lines that follow give the reason.
  source: https://github.com/petsc/petsc/blob/HEAD/src/sys/error/errtrace.c
  examples:
    match:
      - '[0]PETSC ERROR: --------------------- Error Message ---------------------'
      - '[0]PETSC ERROR: Error in external library'

- id: petsc.signalled
  role: aftermath
  explanation: PETSc was told to stop, and the output does not say by whom
  patterns:
    - 'PETSC ERROR: Caught signal number (?:15|13|2|1) '
  source: https://github.com/petsc/petsc/blob/HEAD/src/sys/error/signal.c
  examples:
    match:
      - '[0]PETSC ERROR: Caught signal number 15 Terminate: Some process (or the batch system) has told this process to end'

- id: petsc.help
  role: aftermath
  explanation: PETSc printed its advice on debugging
  patterns:
    - 'PETSC ERROR: (?:Try option|or see |or try |configure using|to get more info|likely location|-{20,}$)'
  source: https://github.com/petsc/petsc/blob/HEAD/src/sys/error/signal.c
  examples:
    match:
      - '[0]PETSC ERROR: Try option -start_in_debugger or -on_error_attach_debugger'

- id: petsc.crash
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: the program crashed
  patterns:
    - '\[(?P<rank>\d+)\]PETSC ERROR: Caught signal number (?:7|8|11) (?P<detail>[^,]+)'
  advice:
    - text: Run a debug build, under valgrind if need be.
  source: https://github.com/petsc/petsc/blob/HEAD/src/sys/error/signal.c
  examples:
    match:
      - '[3]PETSC ERROR: Caught signal number 11 SEGV: Segmentation Violation, probably memory access out of range'

- id: applications.finished
  role: recovery
  explanation: the program reports a normal end
  patterns:
    - 'Normal termination of Gaussian|ORCA TERMINATED NORMALLY'
    - '^JOB DONE\.$|^Total wall time: \d'
    - 'SUCCESS COMPLETE (?:WRF|REAL)'
    - 'reached required accuracy - stopping structural'
    - 'Workflow finished, no error|Pipeline completed successfully'
    - 'All processes entering MPI_Finalize'
  source: https://github.com/QEF/q-e/blob/HEAD/Modules/environment.f90
  examples:
    match:
      - '   JOB DONE.'
      - '# All processes entering MPI_Finalize'
