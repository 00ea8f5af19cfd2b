# Generated from the routes and their types by `make golden`.
components:
  parameters:
    account:
      description: Only this account's jobs
      in: query
      name: account
      schema: {type: string}
    after:
      description: The `next` of the page before
      in: query
      name: after
      schema: {type: string}
    all:
      description: Everything that is stored, not only what is recent or wrong
      in: query
      name: all
      schema: {type: boolean}
    batch:
      description: The `batch` that overruling many returned
      in: query
      name: batch
      schema: {type: string}
    blame:
      description: user, system, unknown or none
      in: query
      name: blame
      schema: {type: string}
    by:
      description: 'The step of the trend: day, week or month'
      in: query
      name: by
      schema: {type: string}
    cause:
      description: Only this cause
      in: query
      name: cause
      schema: {type: string}
    checkpoint_time:
      description: 'How long a checkpoint takes: 5m'
      in: query
      name: checkpoint_time
      schema: {type: string}
    cluster:
      description: Only this cluster
      in: query
      name: cluster
      schema: {type: string}
    dry_run:
      description: Only say what would change
      in: query
      name: dry_run
      schema: {type: boolean}
    incident:
      description: Only this incident's victims
      in: query
      name: incident
      schema: {type: integer}
    jobs:
      description: List at most this many jobs of each kind; the sums still cover all
      in: query
      name: jobs
      schema: {type: integer}
    kind:
      description: switch, link, node, outage or service
      in: query
      name: kind
      schema: {type: string}
    limit:
      description: 'Items on a page: 100, and at most 2000'
      in: query
      name: limit
      schema: {type: integer}
    name:
      description: Only jobs of this name
      in: query
      name: name
      schema: {type: string}
    node:
      description: Only jobs that ran on a node of this hostlist
      in: query
      name: node
      schema: {type: string}
    nodes:
      description: The size of the job that the checkpoint interval is for
      in: query
      name: nodes
      schema: {type: integer}
    open:
      description: Only those that are still open
      in: query
      name: open
      schema: {type: boolean}
    partition:
      description: Only this partition's or queue's jobs
      in: query
      name: partition
      schema: {type: string}
    reason:
      description: Only jobs that are blocked or stopped for this reason
      in: query
      name: reason
      schema: {type: string}
    restart_time:
      description: 'How long a restart takes: 10m'
      in: query
      name: restart_time
      schema: {type: string}
    since:
      description: RFC 3339, a date or time in UTC, or a length of time before now, such as 7d
      in: query
      name: since
      schema: {type: string}
    state:
      description: Only this state, in the scheduler's word
      in: query
      name: state
      schema: {type: string}
    suspect:
      description: The nodes with a record of faults, in service or not, the worst first
      in: query
      name: suspect
      schema: {type: boolean}
    until:
      description: RFC 3339, a date or time in UTC, or a length of time before now, such as 7d
      in: query
      name: until
      schema: {type: string}
    user:
      description: Only this user's jobs
      in: query
      name: user
      schema: {type: string}
  schemas:
    Alert:
      properties:
        advice:
          items:
            properties:
              command: {type: string}
              text: {type: string}
            type: object
          type: array
        cluster: {type: string}
        cost:
          nullable: true
          properties:
            gpu_hours_lost: {format: double, type: number}
            jobs: {type: integer}
            node_hours_lost: {format: double, type: number}
            users: {type: integer}
          type: object
        drains:
          items:
            properties:
              at: {format: date-time, type: string}
              cluster: {type: string}
              detail: {type: string}
              id: {format: int64, type: integer}
              incident: {format: int64, type: integer}
              jobs_lost_since: {type: integer}
              nodes: {type: string}
              reason: {type: string}
              status: {type: string}
              updated_at: {format: date-time, type: string}
            type: object
          type: array
        event: {type: string}
        evidence:
          items:
            properties:
              file: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        formerly:
          properties:
            kind: {type: string}
            severity: {type: string}
          type: object
        incident: {format: int64, nullable: true, type: integer}
        key: {type: string}
        kind: {type: string}
        nodes: {type: string}
        opened_at: {format: date-time, type: string}
        partitions:
          items: {type: string}
          type: array
        resolved_at: {format: date-time, nullable: true, type: string}
        revision: {type: integer}
        severity: {type: string}
        silenced_by: {format: int64, type: integer}
        since: {format: date-time, type: string}
        source: {type: string}
        status: {type: string}
        summary: {type: string}
        title: {type: string}
        updated_at: {format: date-time, type: string}
        url: {type: string}
        version: {type: integer}
      type: object
    ClusterStatus:
      properties:
        name: {type: string}
        newest_job: {format: date-time, nullable: true, type: string}
        oldest_job: {format: date-time, nullable: true, type: string}
        scheduler: {type: string}
        sources:
          items:
            properties:
              backfilled: {format: double, type: number}
              cluster: {type: string}
              failing_since: {format: date-time, type: string}
              gives: {type: string}
              last_skip: {type: string}
              last_success: {format: date-time, type: string}
              name: {type: string}
              problem: {type: string}
              surge_since: {format: date-time, type: string}
            type: object
          type: array
      type: object
    Declaration:
      properties:
        all_nodes: {type: boolean}
        cause: {type: string}
        nodes: {type: string}
        note: {type: string}
        since: {format: date-time, type: string}
        until: {format: date-time, type: string}
      type: object
    Declared:
      properties:
        account_count: {type: integer}
        actions:
          items:
            properties:
              action: {type: string}
              at: {format: date-time, type: string}
              by: {type: string}
              note: {type: string}
            type: object
          type: array
        advice:
          items:
            properties:
              command: {type: string}
              text: {type: string}
            type: object
          type: array
        applied: {type: boolean}
        cause: {type: string}
        claims:
          items:
            properties:
              blame: {type: string}
              cause: {type: string}
              end: {format: date-time, type: string}
              id: {type: string}
              job: {type: string}
              user: {type: string}
            type: object
          type: array
        cluster: {type: string}
        confidence: {type: string}
        declared: {type: boolean}
        detected_at: {format: date-time, type: string}
        drains:
          items:
            properties:
              at: {format: date-time, type: string}
              cluster: {type: string}
              detail: {type: string}
              id: {format: int64, type: integer}
              incident: {format: int64, type: integer}
              jobs_lost_since: {type: integer}
              nodes: {type: string}
              reason: {type: string}
              status: {type: string}
              updated_at: {format: date-time, type: string}
            type: object
          type: array
        elsewhere: {type: integer}
        error_lines:
          items:
            properties:
              file: {type: string}
              id: {type: string}
              job: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        evidence:
          items:
            properties:
              file: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        first_seen: {format: date-time, type: string}
        gpu_hours_lost: {format: double, type: number}
        held_count: {type: integer}
        held_jobs:
          items: {type: string}
          type: array
        id: {format: int64, type: integer}
        job_count: {type: integer}
        jobs:
          items: {type: string}
          type: array
        kind: {type: string}
        merged_into: {format: int64, nullable: true, type: integer}
        name: {type: string}
        node_hours_burning: {format: double, type: number}
        node_hours_lost: {format: double, type: number}
        nodes: {type: string}
        release_command: {type: string}
        resolved_at: {format: date-time, nullable: true, type: string}
        revision: {type: integer}
        running:
          items:
            properties:
              hit: {type: boolean}
              id: {type: string}
              job: {type: string}
              last_output: {format: date-time, nullable: true, type: string}
              node_hours_burning: {format: double, type: number}
              nodes: {type: string}
              start: {format: date-time, type: string}
              stopped: {type: boolean}
              user: {type: string}
            type: object
          type: array
        running_count: {type: integer}
        signature: {type: string}
        spared: {type: integer}
        status: {type: string}
        stopped_count: {type: integer}
        summary: {type: string}
        updated_at: {format: date-time, type: string}
        user_count: {type: integer}
        verdict_ids:
          items: {type: string}
          type: array
      type: object
    Delivery:
      properties:
        cluster: {type: string}
        delivered_at: {format: date-time, type: string}
        destination: {type: string}
        failing_since: {format: date-time, type: string}
        feed: {type: string}
        position: {format: int64, type: integer}
        problem: {type: string}
        refused: {type: integer}
        waiting: {type: integer}
      type: object
    Drain:
      properties:
        at: {format: date-time, type: string}
        cluster: {type: string}
        detail: {type: string}
        id: {format: int64, type: integer}
        incident: {format: int64, type: integer}
        jobs_lost_since: {type: integer}
        nodes: {type: string}
        reason: {type: string}
        status: {type: string}
        updated_at: {format: date-time, type: string}
      type: object
    DrainState:
      properties:
        cluster: {type: string}
        enabled: {type: boolean}
        reset_at: {format: date-time, type: string}
        reset_by: {type: string}
        stop:
          nullable: true
          properties:
            at: {format: date-time, type: string}
            detail: {type: string}
            incident: {format: int64, type: integer}
          type: object
        watched_since: {format: date-time, type: string}
      type: object
    Failure:
      properties:
        error: {type: string}
      type: object
    Incident:
      properties:
        account_count: {type: integer}
        actions:
          items:
            properties:
              action: {type: string}
              at: {format: date-time, type: string}
              by: {type: string}
              note: {type: string}
            type: object
          type: array
        advice:
          items:
            properties:
              command: {type: string}
              text: {type: string}
            type: object
          type: array
        cause: {type: string}
        cluster: {type: string}
        confidence: {type: string}
        declared: {type: boolean}
        detected_at: {format: date-time, type: string}
        drains:
          items:
            properties:
              at: {format: date-time, type: string}
              cluster: {type: string}
              detail: {type: string}
              id: {format: int64, type: integer}
              incident: {format: int64, type: integer}
              jobs_lost_since: {type: integer}
              nodes: {type: string}
              reason: {type: string}
              status: {type: string}
              updated_at: {format: date-time, type: string}
            type: object
          type: array
        error_lines:
          items:
            properties:
              file: {type: string}
              id: {type: string}
              job: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        evidence:
          items:
            properties:
              file: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        first_seen: {format: date-time, type: string}
        gpu_hours_lost: {format: double, type: number}
        held_count: {type: integer}
        held_jobs:
          items: {type: string}
          type: array
        id: {format: int64, type: integer}
        job_count: {type: integer}
        jobs:
          items: {type: string}
          type: array
        kind: {type: string}
        merged_into: {format: int64, nullable: true, type: integer}
        name: {type: string}
        node_hours_burning: {format: double, type: number}
        node_hours_lost: {format: double, type: number}
        nodes: {type: string}
        release_command: {type: string}
        resolved_at: {format: date-time, nullable: true, type: string}
        revision: {type: integer}
        running:
          items:
            properties:
              hit: {type: boolean}
              id: {type: string}
              job: {type: string}
              last_output: {format: date-time, nullable: true, type: string}
              node_hours_burning: {format: double, type: number}
              nodes: {type: string}
              start: {format: date-time, type: string}
              stopped: {type: boolean}
              user: {type: string}
            type: object
          type: array
        running_count: {type: integer}
        signature: {type: string}
        status: {type: string}
        stopped_count: {type: integer}
        summary: {type: string}
        updated_at: {format: date-time, type: string}
        user_count: {type: integer}
        verdict_ids:
          items: {type: string}
          type: array
      type: object
    IssuedToken:
      properties:
        by: {type: string}
        created_at: {format: date-time, type: string}
        expires_at: {format: date-time, nullable: true, type: string}
        id: {type: string}
        note: {type: string}
        secret: {type: string}
        user: {type: string}
      type: object
    Mail:
      properties:
        attempts: {type: integer}
        body: {type: string}
        cluster: {type: string}
        due: {format: date-time, type: string}
        incident: {format: int64, type: integer}
        jobs:
          items: {type: string}
          type: array
        key: {type: string}
        problem: {type: string}
        queued_at: {format: date-time, type: string}
        sent_at: {format: date-time, type: string}
        status: {type: string}
        subject: {type: string}
        tasks: {type: integer}
        to: {type: string}
        user: {type: string}
      type: object
    NodeBundle:
      properties:
        address: {type: string}
        availability: {type: string}
        by: {type: string}
        class: {type: string}
        cluster: {type: string}
        cpus: {type: integer}
        events:
          items:
            properties:
              availability: {type: string}
              by: {type: string}
              class: {type: string}
              end: {format: date-time, type: string}
              node: {type: string}
              observed: {type: boolean}
              reason: {type: string}
              start: {format: date-time, type: string}
              state: {type: string}
            type: object
          type: array
        gpus: {type: integer}
        hardware:
          items:
            properties:
              class: {type: string}
              count: {type: integer}
              device: {type: string}
              first: {format: date-time, type: string}
              last: {format: date-time, type: string}
              line: {type: string}
              meaning: {type: string}
              rule: {type: string}
              xid: {type: string}
            type: object
          type: array
        incidents:
          items:
            properties:
              account_count: {type: integer}
              actions:
                items:
                  properties:
                    action: {type: string}
                    at: {format: date-time, type: string}
                    by: {type: string}
                    note: {type: string}
                  type: object
                type: array
              cause: {type: string}
              cluster: {type: string}
              confidence: {type: string}
              declared: {type: boolean}
              detected_at: {format: date-time, type: string}
              evidence:
                items:
                  properties:
                    file: {type: string}
                    line: {format: int64, type: integer}
                    node: {type: string}
                    rule: {type: string}
                    source: {type: string}
                    text: {type: string}
                    time: {format: date-time, type: string}
                  type: object
                type: array
              first_seen: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {format: int64, type: integer}
              job_count: {type: integer}
              jobs:
                items: {type: string}
                type: array
              kind: {type: string}
              merged_into: {format: int64, nullable: true, type: integer}
              name: {type: string}
              node_hours_lost: {format: double, type: number}
              nodes: {type: string}
              resolved_at: {format: date-time, nullable: true, type: string}
              revision: {type: integer}
              signature: {type: string}
              status: {type: string}
              summary: {type: string}
              updated_at: {format: date-time, type: string}
              user_count: {type: integer}
              verdict_ids:
                items: {type: string}
                type: array
            type: object
          type: array
        job_count: {type: integer}
        jobs:
          items: {type: string}
          type: array
        lines:
          items:
            properties:
              count: {type: integer}
              last: {format: date-time, type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        made: {format: date-time, type: string}
        memory: {format: int64, type: integer}
        name: {type: string}
        node_hours_lost: {format: double, type: number}
        partitions:
          items: {type: string}
          type: array
        reason: {type: string}
        record:
          nullable: true
          properties:
            expected_failures: {format: double, type: number}
            expected_killed: {format: double, type: number}
            failures: {type: integer}
            faults: {type: integer}
            job_hours: {format: double, type: number}
            jobs: {type: integer}
            killed:
              properties:
                failures: {type: integer}
                gpu_hours_lost: {format: double, type: number}
                node_hours_lost: {format: double, type: number}
              type: object
            last_fault: {format: date-time, nullable: true, type: string}
            reasons:
              items: {type: string}
              type: array
            repair:
              nullable: true
              properties:
                at: {format: date-time, type: string}
                clean: {type: boolean}
                faults: {type: integer}
                jobs: {nullable: true, type: integer}
                killed: {type: integer}
                recorded: {type: boolean}
              type: object
            since: {format: date-time, type: string}
            standing: {type: string}
          type: object
        since: {format: date-time, type: string}
        state: {type: string}
        switches:
          items: {type: string}
          type: array
        timeline:
          items:
            properties:
              by: {type: string}
              incident: {format: int64, type: integer}
              job: {type: string}
              kind: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
              verdict_id: {type: string}
            type: object
          type: array
        timeline_count: {type: integer}
        verdict_ids:
          items: {type: string}
          type: array
      type: object
    NodeHistory:
      properties:
        address: {type: string}
        availability: {type: string}
        by: {type: string}
        class: {type: string}
        cluster: {type: string}
        cpus: {type: integer}
        events:
          items:
            properties:
              availability: {type: string}
              by: {type: string}
              class: {type: string}
              end: {format: date-time, type: string}
              node: {type: string}
              observed: {type: boolean}
              reason: {type: string}
              start: {format: date-time, type: string}
              state: {type: string}
            type: object
          type: array
        gpus: {type: integer}
        hardware:
          items:
            properties:
              class: {type: string}
              count: {type: integer}
              device: {type: string}
              first: {format: date-time, type: string}
              last: {format: date-time, type: string}
              line: {type: string}
              meaning: {type: string}
              rule: {type: string}
              xid: {type: string}
            type: object
          type: array
        incidents:
          items:
            properties:
              account_count: {type: integer}
              actions:
                items:
                  properties:
                    action: {type: string}
                    at: {format: date-time, type: string}
                    by: {type: string}
                    note: {type: string}
                  type: object
                type: array
              cause: {type: string}
              cluster: {type: string}
              confidence: {type: string}
              declared: {type: boolean}
              detected_at: {format: date-time, type: string}
              evidence:
                items:
                  properties:
                    file: {type: string}
                    line: {format: int64, type: integer}
                    node: {type: string}
                    rule: {type: string}
                    source: {type: string}
                    text: {type: string}
                    time: {format: date-time, type: string}
                  type: object
                type: array
              first_seen: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {format: int64, type: integer}
              job_count: {type: integer}
              jobs:
                items: {type: string}
                type: array
              kind: {type: string}
              merged_into: {format: int64, nullable: true, type: integer}
              name: {type: string}
              node_hours_lost: {format: double, type: number}
              nodes: {type: string}
              resolved_at: {format: date-time, nullable: true, type: string}
              revision: {type: integer}
              signature: {type: string}
              status: {type: string}
              summary: {type: string}
              updated_at: {format: date-time, type: string}
              user_count: {type: integer}
              verdict_ids:
                items: {type: string}
                type: array
            type: object
          type: array
        job_count: {type: integer}
        jobs:
          items: {type: string}
          type: array
        memory: {format: int64, type: integer}
        name: {type: string}
        node_hours_lost: {format: double, type: number}
        partitions:
          items: {type: string}
          type: array
        reason: {type: string}
        record:
          nullable: true
          properties:
            expected_failures: {format: double, type: number}
            expected_killed: {format: double, type: number}
            failures: {type: integer}
            faults: {type: integer}
            job_hours: {format: double, type: number}
            jobs: {type: integer}
            killed:
              properties:
                failures: {type: integer}
                gpu_hours_lost: {format: double, type: number}
                node_hours_lost: {format: double, type: number}
              type: object
            last_fault: {format: date-time, nullable: true, type: string}
            reasons:
              items: {type: string}
              type: array
            repair:
              nullable: true
              properties:
                at: {format: date-time, type: string}
                clean: {type: boolean}
                faults: {type: integer}
                jobs: {nullable: true, type: integer}
                killed: {type: integer}
                recorded: {type: boolean}
              type: object
            since: {format: date-time, type: string}
            standing: {type: string}
          type: object
        since: {format: date-time, type: string}
        state: {type: string}
        switches:
          items: {type: string}
          type: array
        timeline:
          items:
            properties:
              by: {type: string}
              incident: {format: int64, type: integer}
              job: {type: string}
              kind: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
              verdict_id: {type: string}
            type: object
          type: array
        timeline_count: {type: integer}
        verdict_ids:
          items: {type: string}
          type: array
      type: object
    NodeReport:
      properties:
        address: {type: string}
        availability: {type: string}
        by: {type: string}
        class: {type: string}
        cluster: {type: string}
        cpus: {type: integer}
        gpus: {type: integer}
        job_count: {type: integer}
        jobs:
          items: {type: string}
          type: array
        memory: {format: int64, type: integer}
        name: {type: string}
        node_hours_lost: {format: double, type: number}
        partitions:
          items: {type: string}
          type: array
        reason: {type: string}
        record:
          nullable: true
          properties:
            expected_failures: {format: double, type: number}
            expected_killed: {format: double, type: number}
            failures: {type: integer}
            faults: {type: integer}
            job_hours: {format: double, type: number}
            jobs: {type: integer}
            killed:
              properties:
                failures: {type: integer}
                gpu_hours_lost: {format: double, type: number}
                node_hours_lost: {format: double, type: number}
              type: object
            last_fault: {format: date-time, nullable: true, type: string}
            reasons:
              items: {type: string}
              type: array
            repair:
              nullable: true
              properties:
                at: {format: date-time, type: string}
                clean: {type: boolean}
                faults: {type: integer}
                jobs: {nullable: true, type: integer}
                killed: {type: integer}
                recorded: {type: boolean}
              type: object
            since: {format: date-time, type: string}
            standing: {type: string}
          type: object
        since: {format: date-time, type: string}
        state: {type: string}
        verdict_ids:
          items: {type: string}
          type: array
      type: object
    Note:
      properties:
        note: {type: string}
      type: object
    Notice:
      properties:
        body: {type: string}
        cluster: {type: string}
        incident: {format: int64, type: integer}
        jobs:
          items: {type: string}
          type: array
        problem: {type: string}
        sent_at: {format: date-time, nullable: true, type: string}
        status: {type: string}
        subject: {type: string}
        to: {type: string}
        user: {type: string}
      type: object
    Overruled:
      properties:
        applied: {type: boolean}
        batch: {type: string}
        causes:
          items:
            properties:
              blame: {type: string}
              cause: {type: string}
              count: {type: integer}
              jobs:
                items: {type: string}
                type: array
            type: object
          type: array
        count: {type: integer}
      type: object
    Refunds:
      properties:
        account: {type: string}
        all: {type: boolean}
        claimed:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        claimed_total:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        clusters:
          items: {type: string}
          type: array
        incident: {format: int64, type: integer}
        paid:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        paid_total:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        partition: {type: string}
        refundable:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        refunds:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        since: {format: date-time, type: string}
        until: {format: date-time, type: string}
        user: {type: string}
      type: object
    Refusal:
      properties:
        at: {format: date-time, type: string}
        cluster: {type: string}
        destination: {type: string}
        feed: {type: string}
        message: {}
        message_id: {type: string}
        number: {format: int64, type: integer}
        reason: {type: string}
      type: object
    Report:
      properties:
        account: {type: string}
        all: {type: boolean}
        attempts: {type: integer}
        by_account:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
        by_blame:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
        by_cause:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
        by_incident:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
        by_partition:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
        claimed:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        claimed_total:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        clusters:
          items: {type: string}
          type: array
        failures: {type: integer}
        gpu_hours_lost: {format: double, type: number}
        incident: {format: int64, type: integer}
        interruptions: {type: integer}
        interruptions_per_1000_node_days:
          properties:
            high: {format: double, nullable: true, type: number}
            low: {format: double, nullable: true, type: number}
            value: {format: double, nullable: true, type: number}
          type: object
        node_days: {format: double, type: number}
        node_hours: {format: double, type: number}
        node_hours_lost: {format: double, type: number}
        paid:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        paid_total:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        partition: {type: string}
        refundable:
          properties:
            billing_hours: {format: double, type: number}
            by_account:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            by_account_and_incident:
              items:
                properties:
                  account: {type: string}
                  billing_hours: {format: double, type: number}
                  cluster: {type: string}
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  incident: {format: int64, type: integer}
                  node_hours_lost: {format: double, type: number}
                  without_billing: {type: integer}
                type: object
              type: array
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
            without_billing: {type: integer}
          type: object
        refunds:
          items:
            properties:
              account: {type: string}
              billing_hours: {format: double, nullable: true, type: number}
              cause: {type: string}
              cluster: {type: string}
              end: {format: date-time, type: string}
              gpu_hours_lost: {format: double, type: number}
              id: {type: string}
              incident: {format: int64, nullable: true, type: integer}
              job: {type: string}
              node_hours_lost: {format: double, type: number}
              paid:
                nullable: true
                properties:
                  at: {format: date-time, type: string}
                  by: {type: string}
                  note: {type: string}
                type: object
              user: {type: string}
            type: object
          type: array
        reliability:
          properties:
            attempts: {type: integer}
            availability:
              nullable: true
              properties:
                node_hours: {format: double, type: number}
                nodes: {type: integer}
                planned_node_hours: {format: double, type: number}
                planned_share: {format: double, type: number}
                share: {format: double, type: number}
                unplanned_node_hours: {format: double, type: number}
                unplanned_share: {format: double, type: number}
              type: object
            by_size:
              items:
                properties:
                  attempts: {type: integer}
                  interruptions: {type: integer}
                  max_nodes: {type: integer}
                  mean_nodes: {format: double, type: number}
                  min_nodes: {type: integer}
                  mtbf_hours:
                    properties:
                      high: {format: double, nullable: true, type: number}
                      low: {format: double, nullable: true, type: number}
                      value: {format: double, nullable: true, type: number}
                    type: object
                  projected_mtbf_hours:
                    properties:
                      high: {format: double, nullable: true, type: number}
                      low: {format: double, nullable: true, type: number}
                      value: {format: double, nullable: true, type: number}
                    type: object
                  run_hours: {format: double, type: number}
                type: object
              type: array
            checkpoint:
              nullable: true
              properties:
                basis: {type: string}
                efficiency: {format: double, type: number}
                interval_seconds: {format: double, type: number}
                mtbf_hours: {format: double, type: number}
                nodes: {type: integer}
                restart_seconds: {format: double, type: number}
                write_seconds: {format: double, type: number}
              type: object
            coverage:
              items:
                properties:
                  cluster: {type: string}
                  jobs: {format: double, type: number}
                  node_events: {format: double, type: number}
                  node_logs: {format: double, type: number}
                  since: {format: date-time, type: string}
                  until: {format: date-time, type: string}
                type: object
              type: array
            interruptions: {type: integer}
            interruptions_per_1000_node_days:
              properties:
                high: {format: double, nullable: true, type: number}
                low: {format: double, nullable: true, type: number}
                value: {format: double, nullable: true, type: number}
              type: object
            node_days: {format: double, type: number}
            node_hours: {format: double, type: number}
            response:
              properties:
                detection:
                  properties:
                    incidents: {type: integer}
                    longest_is_bound: {type: boolean}
                    longest_seconds: {format: double, nullable: true, type: number}
                    median_is_bound: {type: boolean}
                    median_seconds: {format: double, nullable: true, type: number}
                    waiting: {type: integer}
                  type: object
                drain:
                  properties:
                    incidents: {type: integer}
                    longest_is_bound: {type: boolean}
                    longest_seconds: {format: double, nullable: true, type: number}
                    median_is_bound: {type: boolean}
                    median_seconds: {format: double, nullable: true, type: number}
                    waiting: {type: integer}
                  type: object
                repair:
                  properties:
                    incidents: {type: integer}
                    longest_is_bound: {type: boolean}
                    longest_seconds: {format: double, nullable: true, type: number}
                    median_is_bound: {type: boolean}
                    median_seconds: {format: double, nullable: true, type: number}
                    waiting: {type: integer}
                  type: object
              type: object
          type: object
        since: {format: date-time, type: string}
        system:
          properties:
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
          type: object
        trend:
          properties:
            before:
              nullable: true
              properties:
                attempts: {type: integer}
                availability:
                  nullable: true
                  properties:
                    node_hours: {format: double, type: number}
                    nodes: {type: integer}
                    planned_node_hours: {format: double, type: number}
                    planned_share: {format: double, type: number}
                    share: {format: double, type: number}
                    unplanned_node_hours: {format: double, type: number}
                    unplanned_share: {format: double, type: number}
                  type: object
                change:
                  nullable: true
                  properties:
                    failure_share: {format: double, type: number}
                    interruptions_per_1000_node_days: {format: double, nullable: true, type: number}
                    system_share: {format: double, type: number}
                  type: object
                failures: {type: integer}
                gpu_hours_lost: {format: double, type: number}
                interruptions: {type: integer}
                interruptions_per_1000_node_days:
                  properties:
                    high: {format: double, nullable: true, type: number}
                    low: {format: double, nullable: true, type: number}
                    value: {format: double, nullable: true, type: number}
                  type: object
                node_days: {format: double, type: number}
                node_hours: {format: double, type: number}
                node_hours_lost: {format: double, type: number}
                since: {format: date-time, type: string}
                system:
                  properties:
                    failures: {type: integer}
                    gpu_hours_lost: {format: double, type: number}
                    node_hours_lost: {format: double, type: number}
                  type: object
                until: {format: date-time, type: string}
              type: object
            change:
              nullable: true
              properties:
                failure_share: {format: double, type: number}
                interruptions_per_1000_node_days: {format: double, nullable: true, type: number}
                system_share: {format: double, type: number}
              type: object
            periods:
              items:
                properties:
                  attempts: {type: integer}
                  availability:
                    nullable: true
                    properties:
                      node_hours: {format: double, type: number}
                      nodes: {type: integer}
                      planned_node_hours: {format: double, type: number}
                      planned_share: {format: double, type: number}
                      share: {format: double, type: number}
                      unplanned_node_hours: {format: double, type: number}
                      unplanned_share: {format: double, type: number}
                    type: object
                  change:
                    nullable: true
                    properties:
                      failure_share: {format: double, type: number}
                      interruptions_per_1000_node_days: {format: double, nullable: true, type: number}
                      system_share: {format: double, type: number}
                    type: object
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  interruptions: {type: integer}
                  interruptions_per_1000_node_days:
                    properties:
                      high: {format: double, nullable: true, type: number}
                      low: {format: double, nullable: true, type: number}
                      value: {format: double, nullable: true, type: number}
                    type: object
                  node_days: {format: double, type: number}
                  node_hours: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                  since: {format: date-time, type: string}
                  system:
                    properties:
                      failures: {type: integer}
                      gpu_hours_lost: {format: double, type: number}
                      node_hours_lost: {format: double, type: number}
                    type: object
                  until: {format: date-time, type: string}
                type: object
              type: array
            step: {type: string}
          type: object
        unknown:
          properties:
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
          type: object
        unknown_share: {format: double, type: number}
        unread:
          properties:
            failures: {type: integer}
            gpu_hours_lost: {format: double, type: number}
            node_hours_lost: {format: double, type: number}
          type: object
        unread_share: {format: double, type: number}
        unstarted: {type: integer}
        until: {format: date-time, type: string}
        untimed: {type: integer}
        user: {type: string}
        worst_nodes:
          items:
            properties:
              attempts: {type: integer}
              cluster: {type: string}
              failures: {type: integer}
              gpu_hours_lost: {format: double, type: number}
              incident: {format: int64, type: integer}
              interruptions: {type: integer}
              interruptions_per_1000_node_days:
                properties:
                  high: {format: double, nullable: true, type: number}
                  low: {format: double, nullable: true, type: number}
                  value: {format: double, nullable: true, type: number}
                type: object
              name: {type: string}
              node_days: {format: double, type: number}
              node_hours: {format: double, type: number}
              node_hours_lost: {format: double, type: number}
              system:
                properties:
                  failures: {type: integer}
                  gpu_hours_lost: {format: double, type: number}
                  node_hours_lost: {format: double, type: number}
                type: object
            type: object
          type: array
      type: object
    Rescanned:
      properties:
        count: {type: integer}
        next: {type: string}
      type: object
    Resubmission:
      properties:
        cluster: {type: string}
        incident: {format: int64, type: integer}
        jobs:
          items:
            properties:
              how: {type: string}
              id: {type: string}
              job: {type: string}
              user: {type: string}
              why: {type: string}
            type: object
          type: array
        script: {type: string}
      type: object
    Ruling:
      properties:
        blame: {type: string}
        cause: {type: string}
        note: {type: string}
      type: object
    Silence:
      properties:
        by: {type: string}
        cluster: {type: string}
        comment: {type: string}
        created_at: {format: date-time, type: string}
        expires_at: {format: date-time, type: string}
        id: {format: int64, type: integer}
        incident: {format: int64, type: integer}
        key: {type: string}
        kind: {type: string}
        nodes: {type: string}
        partition: {type: string}
      type: object
    SilenceRequest:
      properties:
        by: {type: string}
        cluster: {type: string}
        comment: {type: string}
        created_at: {format: date-time, type: string}
        everything: {type: boolean}
        expires_at: {format: date-time, type: string}
        id: {format: int64, type: integer}
        incident: {format: int64, type: integer}
        key: {type: string}
        kind: {type: string}
        nodes: {type: string}
        partition: {type: string}
      type: object
    StuckTotals:
      properties:
        groups:
          items:
            properties:
              cluster: {type: string}
              gpu_hours_burning: {format: double, type: number}
              gpus: {type: integer}
              jobs: {type: integer}
              node_hours_burning: {format: double, type: number}
              nodes: {type: integer}
              reason: {type: string}
              stopped: {type: boolean}
              unlisted: {type: integer}
            type: object
          type: array
        unchecked:
          items:
            properties:
              reason: {type: string}
              source: {type: string}
            type: object
          type: array
      type: object
    Token:
      properties:
        by: {type: string}
        created_at: {format: date-time, type: string}
        expires_at: {format: date-time, nullable: true, type: string}
        id: {type: string}
        note: {type: string}
        user: {type: string}
      type: object
    TokenRequest:
      properties:
        expires_at: {format: date-time, nullable: true, type: string}
        note: {type: string}
        user: {type: string}
      type: object
    Totals:
      properties:
        attempts: {type: integer}
        counted: {type: boolean}
        failures: {type: integer}
        node_hours: {format: double, type: number}
        node_hours_lost: {format: double, type: number}
        system_failures: {type: integer}
        system_node_hours_lost: {format: double, type: number}
      type: object
    Verdict:
      properties:
        account: {type: string}
        advice:
          items:
            properties:
              command: {type: string}
              text: {type: string}
            type: object
          type: array
        attempt: {type: integer}
        blame: {type: string}
        cause: {type: string}
        cluster: {type: string}
        confidence: {type: string}
        corroborated: {type: boolean}
        delay:
          nullable: true
          properties:
            clears_by_itself: {nullable: true, type: boolean}
            expected_start: {format: date-time, nullable: true, type: string}
            gpu_hours_burning: {format: double, type: number}
            gpus: {type: integer}
            jobs: {type: integer}
            node_hours_burning: {format: double, type: number}
            nodes: {type: integer}
            reason: {type: string}
            since: {format: date-time, type: string}
          type: object
        end: {format: date-time, nullable: true, type: string}
        evidence:
          items:
            properties:
              file: {type: string}
              line: {format: int64, type: integer}
              node: {type: string}
              rule: {type: string}
              source: {type: string}
              text: {type: string}
              time: {format: date-time, type: string}
            type: object
          type: array
        exit_code: {nullable: true, type: integer}
        id: {type: string}
        incident: {format: int64, nullable: true, type: integer}
        job: {type: string}
        name: {type: string}
        node_count: {type: integer}
        nodes: {type: string}
        partition: {type: string}
        revision: {type: integer}
        signal: {nullable: true, type: integer}
        start: {format: date-time, nullable: true, type: string}
        state: {type: string}
        submit: {format: date-time, nullable: true, type: string}
        summary: {type: string}
        suspects: {type: string}
        unchecked:
          items:
            properties:
              reason: {type: string}
              source: {type: string}
            type: object
          type: array
        updated_at: {format: date-time, type: string}
        user: {type: string}
      type: object
  securitySchemes:
    token: {scheme: bearer, type: http}
info: {description: 'Expect new fields, causes and kinds. docs/api.md says more.', title: inquest, version: "1"}
openapi: 3.0.3
paths:
  /actions:
    get:
      operationId: listActions
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Drain'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: What was drained, or would have been, newest first (helpdesk)
  /actions/reset:
    post:
      operationId: resetActions
      parameters:
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DrainState'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Allow draining again after a cap has stopped it (admins)
  /actions/state:
    get:
      operationId: listActionStates
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/DrainState'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Whether each cluster's nodes are drained automatically (helpdesk)
  /alerts:
    get:
      operationId: listAlerts
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/all'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Alert'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Alerts that fire or have lately ended (helpdesk)
  /alerts/{key}:
    get:
      operationId: getAlert
      parameters:
        - in: path
          name: key
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Alert'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: One alert (helpdesk)
  /clusters:
    get:
      operationId: listClusters
      parameters:
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/ClusterStatus'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The clusters, and how fresh each source is
  /destinations:
    get:
      operationId: listDestinations
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Delivery'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Delivery status of each destination (helpdesk)
  /incidents:
    get:
      operationId: listIncidents
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/kind'}
        - {$ref: '#/components/parameters/open'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Incident'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: 'Incidents: the open ones, and then the newest'
    post:
      operationId: declare
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/dry_run'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Declaration'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Declared'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Record a fault that inquest did not see (admins)
  /incidents/{id}:
    get:
      operationId: getIncident
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: One incident
  /incidents/{id}/acknowledge:
    post:
      operationId: acknowledge
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Acknowledge an incident (admins)
  /incidents/{id}/dismiss:
    post:
      operationId: dismiss
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Dismiss an incident, and restore the verdicts on its jobs (admins)
  /incidents/{id}/notices:
    get:
      operationId: listNotices
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Notice'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The notice to each owner of an incident's victims
    post:
      operationId: sendNotices
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Notice'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Mail the notices that have not been sent (admins)
  /incidents/{id}/resolve:
    post:
      operationId: resolve
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Resolve an incident (admins)
  /incidents/{id}/resubmission:
    get:
      operationId: getResubmission
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Resubmission'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The script that reruns the victims of an incident
  /jobs/{job}:
    get:
      operationId: getJob
      parameters:
        - in: path
          name: job
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Verdict'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The verdicts on every attempt of a job, or task of an array
  /jobs/{job}/rescan:
    post:
      operationId: rescanJob
      parameters:
        - in: path
          name: job
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Rescanned'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Queue a job's attempts to be read and judged again (admins)
  /mail:
    get:
      operationId: listMail
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Mail'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The newest mails to users (helpdesk)
  /nodes:
    get:
      operationId: listNodes
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/suspect'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/NodeReport'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The nodes that are out of service, or suspect
  /nodes/{name}:
    get:
      operationId: getNode
      parameters:
        - in: path
          name: name
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/NodeHistory'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: A node's record and timeline, in each cluster that has it
  /nodes/{name}/bundle:
    get:
      operationId: getNodeBundle
      parameters:
        - in: path
          name: name
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeBundle'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: A node's record for its vendor, without users' names (helpdesk)
  /overrulings:
    delete:
      operationId: undoOverrulings
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/dry_run'}
        - {$ref: '#/components/parameters/batch'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/state'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/blame'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overruled'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Undo the overrulings of a batch, or those that pass the filters (admins)
    post:
      operationId: overruleMany
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/dry_run'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/state'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/blame'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/incident'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Ruling'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overruled'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Overrule every failure that passes the filters (admins)
  /refunds:
    get:
      operationId: getRefunds
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/incident'}
        - {$ref: '#/components/parameters/jobs'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Refunds'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The jobs to refund, and their sums by account and incident
  /refunds/paid:
    delete:
      operationId: markUnpaid
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Refunds'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Mark refunds as unpaid, and return those that were paid (admins)
    post:
      operationId: markPaid
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/incident'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Refunds'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Mark refunds as paid, and return those that were not (admins)
  /refusals:
    get:
      operationId: listRefusals
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Refusal'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Messages that a destination rejected permanently (helpdesk)
  /report:
    get:
      operationId: getReport
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/incident'}
        - {$ref: '#/components/parameters/jobs'}
        - {$ref: '#/components/parameters/by'}
        - {$ref: '#/components/parameters/nodes'}
        - {$ref: '#/components/parameters/checkpoint_time'}
        - {$ref: '#/components/parameters/restart_time'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: A period's failures, lost time, reliability and refunds
  /rescan:
    post:
      operationId: rescan
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/state'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/blame'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Rescanned'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Queue the attempts that pass the filters to be read and judged again, a page at a time (admins)
  /silences:
    get:
      operationId: listSilences
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/all'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Silence'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The silences in force (helpdesk)
    post:
      operationId: addSilence
      parameters:
        - {$ref: '#/components/parameters/cluster'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SilenceRequest'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Silence'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Silence some alerts (admins)
  /silences/{id}:
    delete:
      operationId: endSilence
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
        - {$ref: '#/components/parameters/cluster'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Silence'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: End a silence (admins)
  /stuck:
    get:
      operationId: listStuck
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/reason'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Verdict'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Verdicts on blocked and stopped jobs, by reason
  /stuck/totals:
    get:
      operationId: getStuckTotals
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/reason'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StuckTotals'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: What blocked and stopped jobs hold, by reason
  /tokens:
    get:
      operationId: listTokens
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Token'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The tokens, without their secrets (admins)
    post:
      operationId: issueToken
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TokenRequest'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IssuedToken'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Issue a token for one user (admins)
  /tokens/{id}:
    delete:
      operationId: revokeToken
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Revoke a token (admins)
  /totals:
    get:
      operationId: getTotals
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/state'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/blame'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Totals'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The totals of all that /verdicts lists
  /verdicts:
    get:
      operationId: listVerdicts
      parameters:
        - {$ref: '#/components/parameters/cluster'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/all'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/account'}
        - {$ref: '#/components/parameters/partition'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/state'}
        - {$ref: '#/components/parameters/cause'}
        - {$ref: '#/components/parameters/blame'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/incident'}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items:
                    items: {$ref: '#/components/schemas/Verdict'}
                    type: array
                  next: {type: string}
                required: [items]
                type: object
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Verdicts on failed attempts, newest first
  /verdicts/{id}:
    get:
      operationId: getVerdict
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: The verdict on one attempt
  /verdicts/{id}/overruling:
    delete:
      operationId: withdrawOverruling
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Undo an overruling (admins)
    put:
      operationId: overrule
      parameters:
        - in: path
          name: id
          required: true
          schema: {type: string}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Ruling'}
      responses:
        "200":
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
          description: Done
        default:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Failure'}
          description: Refused
      summary: Overrule a verdict (admins)
security:
  - token: []
  - {}
servers:
  - {url: /api/v1}
