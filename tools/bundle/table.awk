# Gives each aim of the parts that were asked for a verdict. The files are the results, and then aims.txt.
# A result is "KEY FIGURE DETAIL...", where the figure "-" means that the work was not run, for the reason in the detail.
# Variables: `parts`, with spaces between them, and `judges`, which is 0 if the figures are not those of the aims.

function words_from(first,    text, i) {
  for (i = first; i <= NF; ++i) text = text (i > first ? " " : "") $i
  return text
}

BEGIN {
  layout = "%-8s %7s %5s  %-68s %s\n"
  printf layout, "verdict", "figure", "aim", "work", "detail"
}

FILENAME == ARGV[1] {
  figure[$1] = $2
  detail[$1] = words_from(3)
  next
}

index(" " parts " ", " " $2 " ") {
  shown = "-"
  if (figure[$1] == "-") {
    verdict = "NOT RUN"
  } else if (figure[$1] !~ /^[0-9]+([.][0-9]+)?$/) {
    verdict = "FAILED"
    detail[$1] = "it gave no figure; see the part '" $2 "' above"
  } else {
    verdict = !judges ? "unjudged" : figure[$1] + 0 >= $3 + 0 ? "met" : "MISSED"
    # Rounding up could show a miss as its aim.
    shown = sprintf("%.2f", int(100 * figure[$1] + 1e-6) / 100)
  }
  printf layout, verdict, shown, $3, words_from(4), detail[$1]
}
