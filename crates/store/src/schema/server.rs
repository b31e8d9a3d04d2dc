//! The records that only a database has. A run is stored as the [`RunRecord`](crate::RunRecord) that it is.

use sentplan_engine::ExampleId;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Receipt {
    pub revision: u64,
    pub results: Vec<Result<u64, String>>,
    pub request_checksum: u32,
}

impl Receipt {
    pub fn new(receipt: &crate::Receipt) -> Self {
        let results = receipt.results.iter().cloned().map(|result| result.map(|id| id.0)).collect();
        Self { revision: receipt.revision, results, request_checksum: receipt.request_checksum }
    }

    pub fn restore(self) -> crate::Receipt {
        let results = self.results.into_iter().map(|result| result.map(ExampleId)).collect();
        crate::Receipt { revision: self.revision, results, request_checksum: self.request_checksum }
    }
}
