# Licence servers: FlexNet, RLM, and the programs that word their errors themselves.

- id: license.all-in-use
  cause: license
  explanation: every licence is in use
  patterns:
    - '(?i)licensed number of users already reached'
    - 'Maximum number of users for \S+ reached'
    - '(?i)all licen[sc]es (?:are )?in use|(?:not enough|insufficient) (?:\w+ ){0,3}licen[sc]es?\b'
    - '(?:License Manager Error|Licensing error:) -4\b'
    - '(?i)(?:use|usage|user|session) limit (?:\(\d+\) )?(?:exceeded|reached).*licen[sc]e|licen[sc]e.*(?:use|usage|user|session) limit'
  advice:
    - text: Resubmit later. If the scheduler tracks this licence, ask for it with the job, so that the job waits for one.
  source: https://github.com/UCL-ARC/rcps-buildscripts/issues/193
  examples:
    match:
      - 'Licensed number of users already reached.'
    no_match:
      - 'Using license file /opt/gurobi/gurobi.lic'

- id: license.server
  cause: license
  explanation: the licence server could not be reached
  patterns:
    - 'Cannot connect to license server'
    - 'License server machine is down or not responding'
    - '(?i)(?:unable to|could not|cannot|failed to) (?:connect to|contact|reach) (?:the |a )?(?:\w+ )?(?:licen[sc]e|token) (?:server|manager)'
    - '(?i)lost (?:connection to|contact with) (?:the )?licen[sc]e server'
    - 'Communications error with license server'
  advice:
    - text: Check LM_LICENSE_FILE or the program's own setting, and that the compute nodes can reach that server.
  source: https://github.com/c3nl-neuraldynamics/c3nl_cluster/issues/30
  examples:
    match:
      - 'Cannot connect to license server system.'

- id: license.refused
  cause: license
  explanation: no licence could be had
  patterns:
    - 'License Manager Error -?\d+'
    - '(?i)(?:FLEXlm|FlexNet Licensing) error'
    - '(?i)licen[sc]e check-? ?out (?:has )?(?:failed|error|timed out)'
    - '(?i)(?:unable to|could not|cannot|failed to) (?:check ?out|obtain|acquire|get|find) (?:an? |the |any )?(?:[\w-]+ ){0,3}licen[sc]e'
    - '(?i)\blicen[sc]e (?:has |is )?expired|Feature has expired|No such feature exists'
    - '(?i)\bno (?:valid )?(?:Gurobi )?licen[sc]e (?:was )?(?:found|available)'
    - 'ANSYS LICENSE MANAGER ERROR|GurobiError: .*(?:[Ll]icense|HostID)|License error'
    - '(?i)licen[sc]e\b.{0,60}\b(?:not (?:valid|available|found)|is invalid|unavailable|denied)\b|invalid licen[sc]e'
    - '(?i)licen[sc](?:e|ing) (?:error|exception|failure)|LicenseException|lmgrd is not running'
    - 'Model too large for size-limited license|Promotional version\. Problem size limits|MSK_RES_ERR_LICENSE\w*'
    - '(?i)licen[sc]e request (?:timed out|denied|failed)|timed out waiting for (?:an? )?licen[sc]e'
    - '(?i)licen[sc]e\b.{0,40}\b(?:cannot|could not|can''t) be (?:located|found|obtained|checked out|verified)|err_(?:missing_)?license\w*|LICENSE MANAGER: '
    - '(?i)\b(?:not|isn''t) (?:been )?licensed (?:to|for)\b|unable to license|failed to initiali[sz]e licens'
    - '(?i)feature .{1,60} (?:does not exist in|is not in|not found in) the licen[sc]e'
  unless:
    - '(?i)\bwarn|\bif\b|LICENSE\.(?:txt|md)|metadata|classifier'
  advice:
    - text: Check that the licence is current and covers this feature and host.
  source: https://github.com/cBio/cbio-cluster/issues/339
  examples:
    match:
      - 'License checkout failed.'
      - 'FlexNet Licensing error:-15,570'
      - 'Error: rescode.err_missing_license_file(1008): License cannot be located.'
      - 'Program has not been licensed to run on this machine'
      - 'Feature X does not exist in the license file.'
    no_match:
      - 'LICENSE.txt not found in the package'

- id: license.queued
  cause: license
  severity: warning
  confidence: medium
  explanation: the program is waiting for a licence
  patterns:
    - '(?i)(?:queued|queue?ing|waiting) for (?:an? )?licen[sc]e|(?i)license request queued'
  advice:
    - text: If the scheduler tracks this licence, ask for it with the job, so that the wait costs no run time.
  source: https://github.com/UCL-ARC/rcps-buildscripts/issues/193
  examples:
    match:
      - '"standard" license request queued for the License Server on lic1.'
