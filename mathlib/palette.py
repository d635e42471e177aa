"""The colors of charts and widgets, which read on light and dark alike. A chart takes them in this order."""

COLORS = {
    "blue": "#2f7fd1",
    "orange": "#d9730d",
    "teal": "#1a9683",
    "purple": "#a45cd0",
    "red": "#d1495b",
    "gray": "#7d8590",
}
