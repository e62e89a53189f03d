// The kernels of the sort.

import package::sort::pass::gather_keys;
import package::sort::tiles::{count_tiles, scan_tiles, scatter_tiles};
import package::sort::runs::{count_runs, scan_runs, scatter_runs};
import package::sort::ranks::rank_keys;
