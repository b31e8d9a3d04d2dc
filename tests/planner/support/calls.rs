use futures_util::TryStreamExt;
use sentplan::client::Connection;
use sentplan::proto::planner_service_client::PlannerServiceClient;
use sentplan::proto::{self, *};
use tonic::{Status, Streaming};

use super::{plan, prices};

pub type Client = PlannerServiceClient<Connection>;

pub fn connect(address: &str, token: Option<&str>) -> Client {
    Client::new(sentplan::client::connect(address, token, None).unwrap())
}

/// The usual calls on one model.
#[derive(Clone)]
pub struct Model {
    pub client: Client,
    pub name: String,
}

impl Model {
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub async fn create(&self) -> Result<proto::Model, Status> {
        let request = CreateModelRequest { model: self.name.clone(), ..Default::default() };
        Ok(self.client().create_model(request).await?.into_inner().model.unwrap())
    }

    /// Creates the model, and trains it on [`prices`].
    pub async fn trained(self) -> Self {
        self.create().await.unwrap();
        self.add(prices(), "").await.unwrap();
        self.train(Some(3)).await.unwrap();
        self
    }

    pub async fn get(&self) -> Result<proto::Model, Status> {
        Ok(self.client().get_model(GetModelRequest { model: self.name.clone() }).await?.into_inner().model.unwrap())
    }

    pub async fn delete(&self) -> Result<(), Status> {
        self.client()
            .delete_model(DeleteModelRequest { model: self.name.clone(), allow_missing: false })
            .await
            .map(drop)
    }

    /// Returns the ids.
    pub async fn add(&self, examples: Vec<Example>, request_id: &str) -> Result<Vec<i64>, Status> {
        let (model, request_id) = (self.name.clone(), request_id.to_owned());
        let request = AddExamplesRequest { model, examples, request_id, skip_invalid: false };
        let results = self.client().add_examples(request).await?.into_inner().results;
        let id = |added: AddExampleResult| match added.result {
            Some(add_example_result::Result::Id(id)) => id,
            other => panic!("{other:?}"),
        };
        Ok(results.into_iter().map(id).collect())
    }

    pub async fn remove(&self, ids: Vec<i64>) -> Result<DeleteExamplesResponse, Status> {
        Ok(self.client().delete_examples(DeleteExamplesRequest { model: self.name.clone(), ids }).await?.into_inner())
    }

    pub async fn examples(&self) -> Vec<Example> {
        let mut request = ListExamplesRequest { model: self.name.clone(), ..Default::default() };
        let mut examples = Vec::new();
        loop {
            let page = self.client().list_examples(request.clone()).await.unwrap().into_inner();
            examples.extend(page.examples);
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return examples;
            }
        }
    }

    pub async fn start_run(&self, epochs: Option<i32>) -> Result<Streaming<TrainResponse>, Status> {
        let request = TrainRequest { model: self.name.clone(), epochs, ..Default::default() };
        Ok(self.client().train(request).await?.into_inner())
    }

    /// Every message of a new run.
    pub async fn train(&self, epochs: Option<i32>) -> Result<Vec<Run>, Status> {
        self.start_run(epochs).await?.map_ok(|news| news.run.unwrap()).try_collect().await
    }

    /// Every message of the latest run.
    pub async fn watch(&self) -> Result<Vec<Run>, Status> {
        let news = self.client().watch_run(WatchRunRequest { model: self.name.clone(), ..Default::default() }).await?;
        news.into_inner().map_ok(|news| news.run.unwrap()).try_collect().await
    }

    pub async fn cancel(&self) -> Result<Run, Status> {
        let request = CancelRunRequest { model: self.name.clone(), run_id: 0 };
        Ok(self.client().cancel_run(request).await?.into_inner().run.unwrap())
    }

    pub async fn generate(&self, plan: Option<Plan>, options: GenerateOptions) -> Result<GenerateResponse, Status> {
        let request = GenerateRequest { model: self.name.clone(), plan, options: Some(options), ..Default::default() };
        Ok(self.client().generate(request).await?.into_inner())
    }

    pub async fn say(&self, notation: &str) -> Result<String, Status> {
        Ok(self.generate(plan(notation), GenerateOptions::default()).await?.outputs[0].text().to_owned())
    }

    pub async fn batch(&self, plans: &[&str], options: GenerateOptions) -> Result<BatchGenerateResponse, Status> {
        let inputs = plans.iter().map(|notation| GenerateInput { plan: plan(notation), ..Default::default() });
        let request = BatchGenerateRequest {
            model: self.name.clone(),
            inputs: inputs.collect(),
            options: Some(options),
            ..Default::default()
        };
        Ok(self.client().batch_generate(request).await?.into_inner())
    }
}
