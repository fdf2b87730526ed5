rule_files:
  - alerts.yml

tests:
  - name: one missed scrape is let pass, and an outage is not
    interval: 1m
    input_series:
      - series: up{job="omloop"}
        values: 1 0 1 1 0x10
    alert_rule_test:
      - { alertname: OmloopDown, eval_time: 2m, exp_alerts: [] }
      - alertname: OmloopDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: omloop, severity: critical }
            exp_annotations: { summary: "Prometheus cannot read the metrics." }

  - name: a start is let pass, and a lasting failure is not
    interval: 1m
    input_series:
      - series: omloop_ready{job="omloop"}
        values: 0x3 1x3 0x10
    alert_rule_test:
      - { alertname: OmloopNotReady, eval_time: 3m, exp_alerts: [] }
      - { alertname: OmloopNotReady, eval_time: 7m, exp_alerts: [] }
      - alertname: OmloopNotReady
        eval_time: 14m
        exp_alerts:
          - exp_labels: { job: omloop, severity: critical }
            exp_annotations: { summary: "The conflicts may be out of date." }

  - name: one failed commit is let pass, and a run of them is not
    interval: 1m
    input_series:
      - series: omloop_commits_total{job="omloop",result="failed"}
        values: 0 1x5 2+5x10
    alert_rule_test:
      - { alertname: OmloopStoreFailing, eval_time: 3m, exp_alerts: [] }
      - { alertname: OmloopStoreFailing, eval_time: 6m, exp_alerts: [] }
      - alertname: OmloopStoreFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: omloop, severity: critical, result: failed }
            exp_annotations: { summary: "The store takes no commits, so input has stopped." }

  - name: a burst and an unknown lag are let pass, and a backlog is not
    interval: 1m
    input_series:
      - series: omloop_input_lag_records{job="omloop"}
        values: 9000x2 NaN NaN NaN NaN NaN NaN 5000x10
    alert_rule_test:
      - { alertname: OmloopInputLagging, eval_time: 2m, exp_alerts: [] }
      - { alertname: OmloopInputLagging, eval_time: 8m, exp_alerts: [] }
      - alertname: OmloopInputLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "Events wait in Kafka." }

  - name: a loss before the first scrape alarms for an hour
    interval: 1m
    input_series:
      - series: omloop_input_lost_records{job="omloop"}
        values: 40x70
    alert_rule_test:
      - { alertname: OmloopInputLost, eval_time: 65m, exp_alerts: [] }
      - alertname: OmloopInputLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: { job: omloop, severity: critical }
            exp_annotations: { summary: "Kafka removed events before they were read." }

  - name: a rewind alarms for an hour
    interval: 1m
    input_series:
      - series: omloop_input_rewinds{job="omloop"}
        values: 0x4 1x70
    alert_rule_test:
      - { alertname: OmloopInputRewound, eval_time: 4m, exp_alerts: [] }
      - { alertname: OmloopInputRewound, eval_time: 70m, exp_alerts: [] }
      - alertname: OmloopInputRewound
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "A Kafka partition was read again from its start." }

  - name: a backlog that shrinks is let pass, and one that stays is not
    interval: 1m
    input_series:
      - series: omloop_outbox_lag_records{job="omloop"}
        values: 900-100x9 3x10
    alert_rule_test:
      - { alertname: OmloopOutputStuck, eval_time: 8m, exp_alerts: [] }
      - alertname: OmloopOutputStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: omloop, severity: critical }
            exp_annotations: { summary: "Changes do not reach Kafka." }

  - name: one failed poll is let pass, and a lasting error is not
    interval: 1m
    input_series:
      - series: omloop_feed_failing{job="omloop",feed="plan"}
        values: 0 1 0 1x10
    alert_rule_test:
      - { alertname: OmloopFeedFailing, eval_time: 2m, exp_alerts: [] }
      - alertname: OmloopFeedFailing
        eval_time: 9m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning, feed: plan }
            exp_annotations: { summary: "Feed plan has an error." }

  - name: an unused topic is let pass, and silence on all is not
    interval: 1m
    input_series:
      - series: omloop_feed_age_seconds{job="omloop",feed="used"}
        values: 2x20 60+60x40
      - series: omloop_feed_age_seconds{job="omloop",feed="unused"}
        values: Inf+0x60
    alert_rule_test:
      - { alertname: OmloopFeedsSilent, eval_time: 20m, exp_alerts: [] }
      - { alertname: OmloopFeedsSilent, eval_time: 45m, exp_alerts: [] }
      - alertname: OmloopFeedsSilent
        eval_time: 55m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "No feed has brought live data for half an hour." }

  - name: a stray bad record is let pass, and a stream of them is not
    interval: 1m
    input_series:
      - series: omloop_dead_letters_total{job="omloop"}
        values: 0 2x15 10+10x5
    alert_rule_test:
      - { alertname: OmloopDeadLetters, eval_time: 10m, exp_alerts: [] }
      - alertname: OmloopDeadLetters
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "Input is being rejected." }

  - name: a plan that is soon activated is let pass, and a long wait is not
    interval: 1m
    input_series:
      - series: omloop_waiting_events{job="omloop"}
        values: 6000x5 0 500x40
    alert_rule_test:
      - { alertname: OmloopEventsWaiting, eval_time: 5m, exp_alerts: [] }
      - alertname: OmloopEventsWaiting
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "Events wait for a trip, a duty or a plan." }

  - name: quick changes are let pass, and slow ones are not
    interval: 1m
    input_series:
      - series: omloop_event_to_publication_seconds_bucket{job="omloop",sink="kafka",le="1"}
        values: 0+10x15 150x20
      - series: omloop_event_to_publication_seconds_bucket{job="omloop",sink="kafka",le="2.5"}
        values: 0+10x36
      - series: omloop_event_to_publication_seconds_bucket{job="omloop",sink="kafka",le="+Inf"}
        values: 0+10x36
    alert_rule_test:
      - { alertname: OmloopSlow, eval_time: 15m, exp_alerts: [] }
      - alertname: OmloopSlow
        eval_time: 32m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning, sink: kafka }
            exp_annotations: { summary: "Changes take over a second to reach kafka." }

  - name: one restart is let pass, and three are not
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="omloop"}
        values: 1x3 2x3 3 4x5
    alert_rule_test:
      - { alertname: OmloopRestarting, eval_time: 6m, exp_alerts: [] }
      - alertname: OmloopRestarting
        eval_time: 11m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "The service keeps starting again." }

  - name: a handover and a leader out of sight are let pass, and a lasting vacancy is not
    interval: 1m
    input_series:
      - series: omloop_leader{job="omloop",network="north",member="a"}
        values: 0x20
      - series: omloop_stale{job="omloop",network="north",member="a"}
        values: 0 1 0x7 1x10
      - series: omloop_leader{job="omloop",network="south",member="a"}
        values: 1x20
      - series: omloop_stale{job="omloop",network="south",member="a"}
        values: 0x20
    alert_rule_test:
      - { alertname: OmloopNoLeader, eval_time: 1m, exp_alerts: [] }
      - { alertname: OmloopNoLeader, eval_time: 8m, exp_alerts: [] }
      - alertname: OmloopNoLeader
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: omloop, network: north, severity: critical }
            exp_annotations: { summary: "No node leads, so input has stopped." }

  - name: a lone node that is replaced is let pass, and the survivor of a pair is not
    interval: 1m
    input_series:
      - series: omloop_members{job="omloop",network="lone",member="a",role="follower",ready="true"}
        values: 0x9 1 1 0x30
      - series: omloop_members{job="omloop",network="pair",member="a",role="follower",ready="true"}
        values: 1x19 stale
      - series: omloop_members{job="omloop",network="pair",member="b",role="follower",ready="true"}
        values: _x20 0x20
    alert_rule_test:
      - { alertname: OmloopNoFollower, eval_time: 23m, exp_alerts: [] }
      - alertname: OmloopNoFollower
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: omloop, network: pair, severity: warning }
            exp_annotations: { summary: "No follower is ready to take over." }

  - name: a burst is let pass, and a follower that stays behind alarms once, whichever node was asked
    interval: 1m
    input_series:
      - series: omloop_commits_behind{job="omloop",instance="a",member="b"}
        values: 0 400 2 2 300x10
      - series: omloop_commits_behind{job="omloop",instance="b",member="b"}
        values: 0 400 2 2 300x10
    alert_rule_test:
      - { alertname: OmloopFollowerBehind, eval_time: 3m, exp_alerts: [] }
      - alertname: OmloopFollowerBehind
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: omloop, member: b, severity: warning }
            exp_annotations: { summary: "Node b does not keep up with its leader." }

  - name: a short outage of an outlet is let pass, and one that outlasts a handover is not
    interval: 1m
    input_series:
      - series: omloop_outlet_failing{job="omloop",member="a",outlet="hazelcast"}
        values: 0 1 0 1 1 1 stale
      - series: omloop_outlet_failing{job="omloop",member="b",outlet="hazelcast"}
        values: _x6 1x10
      - series: omloop_outlet_failing{job="omloop",member="b",outlet="archive"}
        values: 1x16
    alert_rule_test:
      - { alertname: OmloopOutletFailing, eval_time: 2m, exp_alerts: [] }
      - alertname: OmloopOutletFailing
        eval_time: 9m
        exp_alerts:
          - exp_labels: { job: omloop, outlet: hazelcast, severity: warning }
            exp_annotations: { summary: "Outlet hazelcast has an error." }

  - name: a restart of the archive is let pass, and a long outage is not
    interval: 1m
    input_series:
      - series: omloop_outlet_failing{job="omloop",member="a",outlet="archive"}
        values: 0 1x9 0 1x20
      - series: omloop_outlet_failing{job="omloop",member="a",outlet="hazelcast"}
        values: 1x32
    alert_rule_test:
      - { alertname: OmloopArchiveFailing, eval_time: 10m, exp_alerts: [] }
      - { alertname: OmloopArchiveFailing, eval_time: 20m, exp_alerts: [] }
      - alertname: OmloopArchiveFailing
        eval_time: 28m
        exp_alerts:
          - exp_labels: { job: omloop, severity: warning }
            exp_annotations: { summary: "The archive has an error, and the store grows meanwhile." }

  - name: hourly rounds, a quiet night and a new leader are let pass, and a lag that only grows is not
    interval: 1m
    input_series:
      - series: omloop_outlet_lag{job="omloop",network="hourly",outlet="archive"}
        values: 5+600x60 5+9000x60
      - series: omloop_outlet_lag{job="omloop",network="night",outlet="archive"}
        values: 0x97 100+100x22
      - series: omloop_outlet_lag{job="omloop",network="idle",outlet="archive"}
        values: 1x120
      - series: omloop_outlet_lag{job="omloop",network="new",outlet="archive"}
        values: _x97 100+100x22
      - series: omloop_outlet_lag{job="omloop",network="stuck",outlet="archive"}
        values: 5+600x120
    alert_rule_test:
      - { alertname: OmloopArchiveStuck, eval_time: 80m, exp_alerts: [] }
      - alertname: OmloopArchiveStuck
        eval_time: 100m
        exp_alerts:
          - exp_labels: { job: omloop, network: stuck, outlet: archive, severity: warning }
            exp_annotations: { summary: "The archive's lag has only grown for an hour and a half." }
