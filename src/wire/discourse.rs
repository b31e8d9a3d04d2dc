//! The state of a running text.

use sentplan_rules::{Discourse, PastMention};
use tonic::Status;

use super::{MAX_BATCH, check_limit};
use crate::proto;

impl From<&Discourse> for proto::Discourse {
    fn from(discourse: &Discourse) -> Self {
        let mention = |past: &PastMention| proto::Mention {
            label: past.label.clone(),
            value: past.value.clone(),
            starts_fact: past.starts_fact,
            named: past.named,
            subject: past.subject,
        };
        Self { mentions: discourse.mentions.iter().map(mention).collect(), wordings: discourse.wordings.clone() }
    }
}

impl TryFrom<proto::Discourse> for Discourse {
    type Error = Status;

    fn try_from(proto::Discourse { mentions, wordings }: proto::Discourse) -> Result<Self, Status> {
        check_limit("the number of the discourse's mentions", mentions.len(), MAX_BATCH)?;
        check_limit("the number of the discourse's wordings", wordings.len(), MAX_BATCH)?;
        let mention = |proto::Mention { label, value, starts_fact, named, subject }| PastMention {
            label,
            value,
            starts_fact,
            named,
            subject,
        };
        Ok(Self { mentions: mentions.into_iter().map(mention).collect(), wordings })
    }
}
