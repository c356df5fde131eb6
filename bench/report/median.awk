# Keeps series of samples in order, for the reports.

function add(series, value,    i) {
  for (i = ++length_of[series]; i > 1 && sample[series, i - 1] > value; i--)
    sample[series, i] = sample[series, i - 1]
  sample[series, i] = value
}

function median(series) { return sample[series, int((length_of[series] + 1) / 2)] }
function least(series) { return sample[series, 1] }
function most(series) { return sample[series, length_of[series]] }
