# Reads the table of AMR_PROFILE=1, and prints the least bandwidth of its main kernels over `copy`, in GB/s, and then
# that of each. The main kernels are the first, and all that take a tenth of the total time, halos included.

# Names may hold spaces, so a row is cut where the header's "calls" ends.
/^profile +calls / {
  cut = index($0, " calls ") + length("calls")
  for (i = split(substr($0, cut + 1), words, " "); i > 0; --i) column[words[i]] = i
  next
}

cut && !total {
  split(substr($0, cut + 1), words, " ")
  name = substr($0, 1, cut)
  sub(/ +[0-9]*$/, "", name)
  taken = words[column["seconds"]] + words[column["halos"]]
  if (name == "total") {
    total = taken
  } else if (words[column["GB/s"]] != "") {
    names[++count] = name
    seconds[count] = taken
    share[count] = words[column["GB/s"]] / copy
  }
}

END {
  if (!count || !total) exit 1
  for (i = 1; i <= count; ++i) {
    if (i > 1 && seconds[i] < total / 10) continue
    if (i == 1 || share[i] < least) least = share[i]
    detail = detail sprintf("%s%s %.2f for %.0f%% of the time", i > 1 ? "; " : "", names[i], share[i],
                            100 * seconds[i] / total)
  }
  printf "%.4f %s\n", least, detail
}
