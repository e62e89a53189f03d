// Finding an invocation's slot among the pages that a dispatch lists.

@group(0) @binding(5) var<storage> jobs: array<StepJob>;
// The events for the host, then the grids of crowds, and from the end backwards each job's losses.
@group(0) @binding(8) var<storage, read_write> scratch: array<atomic<u32>>;

const MOST_REPORTS = 4096u;
const REPORT_WORDS = 12u;
const FIRST_REPORT = 4u;

struct Visit {
    is_due: bool,
    entry: PageEntry,
    offset: u32,
}

fn visit(index: u32, lane: u32) -> Visit {
    let entry = entries[dispatch.first + min(index, dispatch.count - 1u)];
    let slots = jobs[entry.job].stream.slots;
    let offset = slot_offset(slots, index, lane);
    return Visit(index < dispatch.count && is_in_use(slots, offset), entry, offset);
}
