# Prometheus rules for the three things that should wake someone. Every node of an installation reports the same
# gauges, and `job` stands for the installation. See ../monitoring.md.
groups:
  - name: waybill
    rules:
      - alert: WaybillNeedsAPerson
        expr: |
          max by (job, subscription) (waybill_subscription_failed) > 0
          or max by (job, inbox) (waybill_inbox_set_aside) > 0
        for: 1m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.subscription }}{{ $labels.inbox }} has {{ $value }} FAILED or set aside"
          description: Nothing will try them again, and a FAILED event holds back its key. Start with `waybill status`.

      # A FAILED event counts as the oldest, and has paged already. A pause is a person's own doing.
      - alert: WaybillNotDelivering
        expr: |
          (
            max by (job, subscription) (waybill_subscription_oldest_age_seconds) > 600
              unless max by (job, subscription) (waybill_subscription_failed) > 0
            or max by (job, subscription) (waybill_subscription_backlog) > 0
              and max by (job, subscription) (
                waybill_subscription_stalled + waybill_subscription_unattended + waybill_subscription_service_down
              ) > 0
          )
          unless max by (job, subscription) (waybill_subscription_paused) == 1
          or max by (job, schedule) (waybill_schedule_overdue) > 0
        for: 5m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.subscription }}{{ $labels.schedule }} is stuck or far behind"
          description: Its events are safe, but their effects are late. Start with `waybill status`.

      # With several installations, give each an absent() that names its job.
      - alert: WaybillUnwatched
        expr: |
          min by (job) (waybill_status_age_seconds) > 120
          or absent(waybill_status_age_seconds)
        for: 3m
        labels:
          severity: page
        annotations:
          summary: No node can read Waybill's status
          description: The database or every node is down, and the other two alerts are blind.
