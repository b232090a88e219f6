"""GitHub's side of a pass: the event, its commits, the preview, the stored baseline, the label and publishing."""
