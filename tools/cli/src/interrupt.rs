//! Removing unfinished files when the program is told to stop.

use motes_preview::Draft;

/// Covers Ctrl-C, `kill` and a terminal that closes.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> crate::Result {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // A shell leaves its loop only if the program dies of the signal itself.
            Draft::discard_all(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    })?;
    Ok(())
}

/// Whether the parent has asked that the program outlive this signal, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: Zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Covers Ctrl-C and Ctrl-Break.
#[cfg(windows)]
pub fn clean_up_on_interrupt() -> crate::Result {
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32 as i32;
    Ok(ctrlc::set_handler(|| Draft::discard_all(|| std::process::exit(STATUS_CONTROL_C_EXIT)))?)
}
