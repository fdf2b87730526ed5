# docs/alerts.md says what to do about each.
groups:
  - name: omloop
    rules:
      - alert: OmloopDown
        expr: up{job="omloop"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Prometheus cannot read the metrics.

      - alert: OmloopNotReady
        expr: omloop_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The conflicts may be out of date.

      - alert: OmloopStoreFailing
        expr: increase(omloop_commits_total{result="failed"}[1m]) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The store takes no commits, so input has stopped.

      - alert: OmloopInputLagging
        expr: omloop_input_lag_records > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Events wait in Kafka.

      # Unlike increase(), this also sees a loss at start-up, before the first scrape.
      - alert: OmloopInputLost
        expr: omloop_input_lost_records > 0 unless omloop_input_lost_records == omloop_input_lost_records offset 1h
        labels: { severity: critical }
        annotations:
          summary: Kafka removed events before they were read.

      - alert: OmloopInputRewound
        expr: omloop_input_rewinds > 0 unless omloop_input_rewinds == omloop_input_rewinds offset 1h
        labels: { severity: warning }
        annotations:
          summary: A Kafka partition was read again from its start.

      - alert: OmloopOutputStuck
        expr: omloop_outbox_lag_records > 0 and delta(omloop_outbox_lag_records[2m]) >= 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: Changes do not reach Kafka.

      - alert: OmloopFeedFailing
        expr: omloop_feed_failing == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Feed {{ $labels.feed }} has an error.

      # The youngest feed counts, since a railway may leave one of the two topics unused.
      - alert: OmloopFeedsSilent
        expr: min without (feed) (omloop_feed_age_seconds) > 900
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: No feed has brought live data for half an hour.

      - alert: OmloopDeadLetters
        expr: increase(omloop_dead_letters_total[15m]) > 10
        labels: { severity: warning }
        annotations:
          summary: Input is being rejected.

      - alert: OmloopEventsWaiting
        expr: omloop_waiting_events > 100
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Events wait for a trip, a duty or a plan.

      - alert: OmloopSlow
        expr: histogram_quantile(0.95, rate(omloop_event_to_publication_seconds_bucket[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Changes take over a second to reach {{ $labels.sink }}.

      - alert: OmloopRestarting
        expr: changes(process_start_time_seconds{job="omloop"}[30m]) > 2
        labels: { severity: warning }
        annotations:
          summary: The service keeps starting again.

      # A follower that is not stale knows of a leader, even if Prometheus does not.
      - alert: OmloopNoLeader
        expr: max by (job, network) (omloop_leader) == 0 and min by (job, network) (omloop_stale) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No node leads, so input has stopped.

      # The follower must have lasted, since a lone node has one for a moment while it is replaced.
      - alert: OmloopNoFollower
        expr: >-
          max by (job, network) (omloop_members{role="follower",ready="true"}) == 0
          and max by (job, network) (max_over_time(min_over_time(omloop_members{role="follower",ready="true"}[10m])[1d:5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No follower is ready to take over.

      - alert: OmloopFollowerBehind
        expr: max by (job, network, member) (omloop_commits_behind) > 100
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Node {{ $labels.member }} does not keep up with its leader.

      - alert: OmloopOutletFailing
        expr: max by (job, network, outlet) (omloop_outlet_failing{outlet!="archive"}) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Outlet {{ $labels.outlet }} has an error.

      - alert: OmloopArchiveFailing
        expr: max by (job, network) (omloop_outlet_failing{outlet="archive"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The archive has an error, and the store grows meanwhile.

      # The lag climbs between rounds, which are an hour apart at most, so its height says nothing.
      - alert: OmloopArchiveStuck
        expr: >-
          omloop_outlet_lag{outlet="archive"} > (omloop_outlet_lag offset 90m > 0)
          and resets(omloop_outlet_lag{outlet="archive"}[90m]) == 0
        labels: { severity: warning }
        annotations:
          summary: The archive's lag has only grown for an hour and a half.
