# Workflow managers, and the bioinformatics tools that they often run. A manager
# reports that a task failed; the task's own message, if it is quoted, says why.

- id: nextflow.task-failed
  cause: app-error
  role: aftermath
  confidence: medium
  context: below
  blame: unknown
  explanation: a task of the workflow failed
  patterns:
    - 'Error executing process > ''(?P<detail>[^'']+)'
    - 'Missing output file\(s\) .* expected by process'
  advice:
    - text: Read .command.err and .command.log in the task's work directory, then run again with -resume.
  source: https://github.com/nextflow-io/nextflow/blob/HEAD/modules/nextflow/src/main/groovy/nextflow/processor/TaskProcessor.groovy
  examples:
    match:
      - "ERROR ~ Error executing process > 'ALIGN (sample7)'"

- id: nextflow.task-killed
  cause: memory-limit
  confidence: low
  explanation: a task of the workflow was killed, most often for its memory
  patterns:
    - 'terminated with an error exit status \(137\)'
  advice:
    - text: Raise that process's memory directive, then run again with -resume.
  source: https://github.com/nextflow-io/nextflow/blob/HEAD/modules/nextflow/src/main/groovy/nextflow/processor/TaskProcessor.groovy
  examples:
    match:
      - '  Process `ALIGN (sample7)` terminated with an error exit status (137)'

- id: nextflow.task-timeout
  cause: time-limit
  confidence: medium
  explanation: a task of the workflow ran out of time
  patterns:
    - 'Process exceeded running time limit'
    - 'terminated with an error exit status \(140\)'
  advice:
    - text: Raise that process's time directive, then run again with -resume.
  source: https://github.com/nextflow-io/nextflow/blob/HEAD/modules/nextflow/src/main/groovy/nextflow/processor/TaskProcessor.groovy
  examples:
    match:
      - '  Process exceeded running time limit (4h)'

- id: nextflow.retried
  role: harmless
  explanation: the workflow retried or ignored a task that failed
  patterns:
    - '-- (?:Execution is retried|Error is ignored)'
  source: https://github.com/nextflow-io/nextflow/blob/HEAD/modules/nextflow/src/main/groovy/nextflow/processor/TaskProcessor.groovy
  examples:
    match:
      - 'NOTE: Process `ALIGN (sample7)` terminated with an error exit status (137) -- Execution is retried (1)'

- id: snakemake.job-failed
  cause: app-error
  role: aftermath
  confidence: medium
  context: below
  blame: unknown
  explanation: a job of the workflow failed
  patterns:
    - '^Error in (?:rule|group) (?P<detail>[\w-]+):'
    - 'Exiting because a job execution failed'
    - '^(?:RuleException|WorkflowError):$'
  advice:
    - text: Read that rule's log. Running again goes on from where it stopped.
  source: https://github.com/snakemake/snakemake/blob/HEAD/src/snakemake/exceptions.py
  examples:
    match:
      - 'Error in rule align:'

- id: snakemake.timeout
  cause: time-limit
  explanation: a job of the workflow ran out of time
  patterns:
    - "SLURM status is: 'TIMEOUT'"
  advice:
    - text: Raise runtime in that rule's resources.
  source: https://github.com/snakemake/snakemake-executor-plugin-slurm
  examples:
    match:
      - "message: SLURM-job '12345' failed, SLURM status is: 'TIMEOUT'."
    no_match:
      - "message: SLURM-job '12345' failed, SLURM status is: 'FAILED'."

- id: snakemake.out-of-memory
  cause: memory-limit
  explanation: a job of the workflow passed its memory limit
  patterns:
    - "SLURM status is: 'OUT_OF_MEMORY'"
  advice:
    - text: Raise mem_mb in that rule's resources.
  source: https://github.com/snakemake/snakemake-executor-plugin-slurm
  examples:
    match:
      - "message: SLURM-job '12345' failed, SLURM status is: 'OUT_OF_MEMORY'."
    no_match:
      - "message: SLURM-job '12345' failed, SLURM status is: 'FAILED'."

- id: snakemake.missing-input
  cause: environment
  context: below
  explanation: a file that the workflow needs is missing, or its directory is locked
  patterns:
    - 'MissingInputException'
    - 'Directory cannot be locked'
  advice:
    - text: Check the paths. If no other run is active, remove a stale lock with snakemake --unlock.
  source: https://github.com/snakemake/snakemake/blob/HEAD/src/snakemake/exceptions.py
  examples:
    match:
      - 'MissingInputException in rule align in file Snakefile, line 12:'

- id: snakemake.missing-output
  cause: app-error
  confidence: medium
  context: below
  explanation: a job of the workflow did not write its output
  patterns:
    - 'MissingOutputException'
  advice:
    - text: Check the rule's output names. On a slow filesystem, raise --latency-wait.
  source: https://github.com/snakemake/snakemake/blob/HEAD/src/snakemake/exceptions.py
  examples:
    match:
      - 'MissingOutputException in rule align in file Snakefile, line 12:'

- id: cromwell.job-failed
  cause: app-error
  role: aftermath
  confidence: medium
  blame: unknown
  explanation: a job of the workflow failed
  patterns:
    - 'exited with return code \d+ which has not been declared as a valid return code'
    - 'Final process status is permanentFail'
  advice:
    - text: Read the stderr file in that job's directory.
  source: https://github.com/broadinstitute/cromwell/blob/HEAD/docs/RuntimeAttributes.md
  examples:
    match:
      - 'Job main.align:NA:1 exited with return code 1 which has not been declared as a valid return code.'

- id: gatk.user-error
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  blame: user
  explanation: the tool refused its input
  patterns:
    - 'A USER ERROR has occurred: (?P<detail>.+)'
    - 'EXITING because of (?P<detail>(?:FATAL|fatal) .*)'
  advice:
    - text: That line says what to mend.
  source: https://github.com/alexdobin/STAR/blob/HEAD/source/streamFuns.cpp
  examples:
    match:
      - 'EXITING because of FATAL ERROR in reads input: quality string length is not equal to sequence length'

- id: workflow.task-vanished
  cause: unknown
  role: witness
  explanation: a task of the workflow was ended from outside, and the output does not say by whom
  patterns:
    - 'terminated for an unknown reason -- Likely it has been terminated by the external system'
    - 'terminated with an error exit status \((?:130|143)\)'
    - '^Connection to [\w.-]+ closed by remote host'
  advice:
    - text: Ask the scheduler how that task's own job ended.
  source: https://github.com/nextflow-io/nextflow/blob/HEAD/modules/nextflow/src/main/groovy/nextflow/processor/TaskProcessor.groovy
  examples:
    match:
      - 'Process `ALIGN` terminated for an unknown reason -- Likely it has been terminated by the external system'
      - 'Connection to n04 closed by remote host.'

- id: star.open-files
  cause: resource-limit
  confidence: medium
  explanation: STAR could not create a file, most often because sorting needs more open files than are allowed
  patterns:
    - 'Also check ulimit -n and increase it to allow more open files'
  advice:
    - text: Raise the limit, or use fewer sorting threads.
      command: ulimit -n "$(ulimit -Hn)"
  source: https://github.com/alexdobin/STAR/blob/HEAD/source/streamFuns.cpp
  examples:
    match:
      - 'SOLUTION: check that the path exists. Also check ulimit -n and increase it to allow more open files.'
