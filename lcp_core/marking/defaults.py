"""Apart from the marker, so that `--help` can show them without importing numpy."""

DEFAULT_MODEL = "readers"
# Chosen on CWI 2018's development sets. The slider in server/page/index.html starts at it too.
DEFAULT_THRESHOLD = 0.08
