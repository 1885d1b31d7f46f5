"""What the server's requests start from."""

DEFAULT_MODEL = "readers"
#: That model's own. The slider in server/page/index.html starts at it too.
DEFAULT_THRESHOLD = 0.05
