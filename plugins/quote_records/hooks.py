from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.plugins.quote_records.signal_alert import SignalFired

ALERT_KINDS.add(SignalFired(), plugin="quote_records")
