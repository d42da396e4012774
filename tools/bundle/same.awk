# Fails unless two files hold the same words, and numbers within `absolute` plus `relative` times the first file's.

FILENAME == ARGV[1] {
  for (i = 1; i <= NF; ++i) want[++wanted] = $i
  next
}

{
  for (i = 1; i <= NF; ++i) {
    other = want[++seen]
    if ($i == other) continue
    limit = absolute + relative * (other < 0 ? -other : other)
    if ($i ~ /^-?[0-9]/ && other ~ /^-?[0-9]/ && $i - other <= limit && other - $i <= limit) continue
    print "got " $i " for " other
    differs = 1
  }
}

END { exit differs || seen != wanted || wanted == 0 }
