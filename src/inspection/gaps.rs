//! The gaps of plans as they come over the wire.

use sentplan_model::Gap;
use sentplan_rules::Interrupt;
use tonic::Status;

use crate::{Published, proto, wire};

pub const MAX_GAP_INPUTS: usize = 100_000;
const DEFAULT_PICKS: usize = 10;

/// A plan that cannot be read is a gap that no text would close.
pub fn find_gaps(
    published: &Published,
    request: proto::FindGapsRequest,
    interrupt: &Interrupt,
) -> Result<proto::FindGapsResponse, Status> {
    wire::check_limit("the number of inputs", request.inputs.len(), MAX_GAP_INPUTS)?;
    let pick_count = match wire::count("pick_count", request.pick_count, wire::MAX_BATCH)? {
        0 => DEFAULT_PICKS,
        count => count,
    };
    let plan_count = request.inputs.len() as i32;
    let (mut plans, mut indexes, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    for (index, input) in (0..).zip(request.inputs) {
        if interrupt.is_raised() {
            break;
        }
        match wire::input_from_wire(input.plan, input.context, published.fields()) {
            Ok(input) => {
                plans.push(input);
                indexes.push(index);
            }
            Err(status) => gaps.push(proto::Gap { index, error: Some((&status).into()), back_offs: Vec::new() }),
        }
    }
    let found = published.gaps(&plans, pick_count, interrupt).map_err(|error| {
        tracing::debug!("gaps abandoned");
        wire::generation_failure(&error)
    })?;
    gaps.extend(found.gaps.iter().map(|Gap { index, cause }| proto::Gap {
        index: indexes[*index],
        error: cause.as_ref().err().map(|error| (&wire::generation_failure(error)).into()),
        back_offs: cause.iter().flatten().map(Into::into).collect(),
    }));
    gaps.sort_by_key(|gap| gap.index);
    let picks = found.picks.iter().map(|&pick| indexes[pick]).collect();
    let missing_fields = found.missing_fields.iter().map(Into::into).collect();
    Ok(proto::FindGapsResponse { gaps, picks, plan_count, revision: 0, missing_fields })
}
