# For `promtool test rules`.
rule_files:
  - ../../../../docs/monitoring/alerts.yml

tests:
  # A busy subscription, a paused one, an idle one without a node, and one node of two cut off: nobody is woken.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5+0x10
      - series: 'waybill_status_age_seconds{job="shop", instance="b"}'
        values: 600+60x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="busy"}'
        values: 900+0x10
      - series: 'waybill_subscription_oldest_age_seconds{job="shop", instance="a", subscription="busy"}'
        values: 30+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="busy"}'
        values: 0+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="busy"}'
        values: 0+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="busy"}'
        values: 0+0x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="paused"}'
        values: 5+0x10
      - series: 'waybill_subscription_oldest_age_seconds{job="shop", instance="a", subscription="paused"}'
        values: 9000+0x10
      - series: 'waybill_subscription_paused{job="shop", instance="a", subscription="paused"}'
        values: 1+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="paused"}'
        values: 0+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="paused"}'
        values: 1+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="paused"}'
        values: 0+0x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="idle"}'
        values: 0+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="idle"}'
        values: 0+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="idle"}'
        values: 1+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="idle"}'
        values: 0+0x10
    promql_expr_test:
      - expr: count by (alertname, subscription, inbox) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  # A FAILED event pages once, however old it is and however many nodes report it.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5+0x10
      - series: 'waybill_subscription_failed{job="shop", instance="a", subscription="ledger"}'
        values: 1+0x10
      - series: 'waybill_subscription_oldest_age_seconds{job="shop", instance="a", subscription="ledger"}'
        values: 9000+0x10
      - series: 'waybill_subscription_failed{job="shop", instance="b", subscription="ledger"}'
        values: 1+0x10
      - series: 'waybill_inbox_set_aside{job="shop", instance="a", inbox="bank"}'
        values: 2+0x10
    promql_expr_test:
      - expr: count by (alertname, subscription, inbox) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillNeedsAPerson", subscription="ledger"}', value: 1}
          - {labels: '{alertname="WaybillNeedsAPerson", inbox="bank"}', value: 1}

  # Each way of not delivering.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5+0x10
      - series: 'waybill_subscription_failed{job="shop", instance="a", subscription="late"}'
        values: 0+0x10
      - series: 'waybill_subscription_oldest_age_seconds{job="shop", instance="a", subscription="late"}'
        values: 700+0x10
      - series: 'waybill_subscription_paused{job="shop", instance="a", subscription="late"}'
        values: 0+0x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="stalled"}'
        values: 1+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="stalled"}'
        values: 1+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="stalled"}'
        values: 0+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="stalled"}'
        values: 0+0x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="orphan"}'
        values: 1+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="orphan"}'
        values: 0+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="orphan"}'
        values: 1+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="orphan"}'
        values: 0+0x10
      - series: 'waybill_subscription_backlog{job="shop", instance="a", subscription="cut-off"}'
        values: 1+0x10
      - series: 'waybill_subscription_stalled{job="shop", instance="a", subscription="cut-off"}'
        values: 0+0x10
      - series: 'waybill_subscription_unattended{job="shop", instance="a", subscription="cut-off"}'
        values: 0+0x10
      - series: 'waybill_subscription_service_down{job="shop", instance="a", subscription="cut-off"}'
        values: 1+0x10
    promql_expr_test:
      - expr: count by (alertname, subscription, inbox) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillNotDelivering", subscription="late"}', value: 1}
          - {labels: '{alertname="WaybillNotDelivering", subscription="stalled"}', value: 1}
          - {labels: '{alertname="WaybillNotDelivering", subscription="orphan"}', value: 1}
          - {labels: '{alertname="WaybillNotDelivering", subscription="cut-off"}', value: 1}

  # A schedule is late, and another is not.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5+0x10
      - series: 'waybill_schedule_overdue{job="shop", instance="a", schedule="nightly"}'
        values: 1+0x10
      - series: 'waybill_schedule_overdue{job="shop", instance="a", schedule="monthly"}'
        values: 0+0x10
    promql_expr_test:
      - expr: count by (alertname, schedule) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillNotDelivering", schedule="nightly"}', value: 1}

  # The database is down.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5+60x10
    promql_expr_test:
      - expr: count by (alertname, subscription, inbox) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillUnwatched"}', value: 1}

  # Every node is gone.
  - interval: 1m
    input_series:
      - series: 'waybill_status_age_seconds{job="shop", instance="a"}'
        values: 5 5 stale
    promql_expr_test:
      - expr: count by (alertname, subscription, inbox) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillUnwatched"}', value: 1}
