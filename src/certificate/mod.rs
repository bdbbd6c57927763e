//! Certificates, and their checker. `docs/certificates.md` states the format and why each rule holds.
//!
//! A certificate only says where to look. The checker works out every fact again, by plain searches that
//! share no code with the solver, so nothing in a certificate can make it accept a false claim.

mod board;
mod corral;
mod costs;
mod dead;
mod format;
mod meter;
mod queue;
mod relax;
mod search;
mod set;

use self::{board::Board, costs::Costs, dead::Deadlocks};
pub use self::{
    format::{
        Area, Certificate, Claim, Corral, MOST_BYTES, Objective, Relaxation, Search, Side, VERSION,
    },
    meter::Meter,
};
use crate::Level;

/// Why a certificate has not been accepted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it is over the limit of {} MiB", MOST_BYTES >> 20)]
    Oversized,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it has format version {0}, and this sokobatch reads only version {VERSION}")]
    Version(u32),
    #[error("it is for another board")]
    OtherBoard,
    #[error("corral {0} is not shown to be dead")]
    Corral(usize),
    #[error("its altitudes or heights let a step cost less than nothing")]
    NegativeCost,
    #[error("its heights differ between two faces of a box that the player can walk round")]
    Faces,
    #[error("relaxation {0} clears the board with less waste than it claims")]
    Relaxation(usize),
    #[error("its relaxations charge push {0} more than that wastes")]
    Overcharged(usize),
    #[error("it proves less than it claims")]
    FallsShort,
    #[error("a solution beats its claim")]
    Beaten,
    #[error("a limit has stopped the check")]
    Stopped,
}

/// Accepts `certificate` if its claim is true of `level`, and it shows that.
pub fn check(level: &Level, certificate: &Certificate, meter: &mut Meter) -> Result<(), Fault> {
    let Claim { bound, require_push, .. } = certificate.claim;
    if certificate.board != level.fingerprint().to_string() {
        return Err(Fault::OtherBoard);
    } else if level.starts_solved() && !require_push {
        return if bound == Some([0, 0]) { Ok(()) } else { Err(Fault::Beaten) };
    } else if level.tiles().iter().any(|it| it.has_box() != it.is_goal() && !it.is_inside()) {
        return Ok(());
    }
    let board = Board::new(level, meter)?;
    let mut dead = Deadlocks::new(&board, certificate, meter)?;
    for (number, corral) in (1..).zip(&certificate.corrals) {
        if !dead.is_hopeless && !relax::add_corral(&mut dead, corral, meter)? {
            return Err(Fault::Corral(number));
        }
    }
    if dead.is_hopeless {
        return Ok(());
    }
    let costs = Costs::new(&board, certificate, meter)?;
    let waste = relax::total_waste(&dead, &costs, &certificate.relaxations, meter)?;
    match &certificate.search {
        _ if waste >= costs.slack => Ok(()),
        Some(hint) => search::refute(&dead, &costs, hint, meter),
        None => Err(Fault::FallsShort),
    }
}

/// Leaves out the corrals that [`check`] would not accept. The solver's search of one may have gone another way.
pub fn trim(level: &Level, certificate: &mut Certificate, meter: &mut Meter) -> Result<(), Fault> {
    if certificate.corrals.is_empty() {
        return Ok(());
    }
    let board = Board::new(level, meter)?;
    let mut dead = Deadlocks::new(&board, certificate, meter)?;
    for corral in std::mem::take(&mut certificate.corrals) {
        if !dead.is_hopeless && relax::add_corral(&mut dead, &corral, meter)? {
            certificate.corrals.push(corral);
        }
    }
    Ok(())
}
