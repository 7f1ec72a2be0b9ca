//! Filters, one after another.

use crate::device_image::DeviceImage;
use crate::error::Result;
use crate::filter::{Filter, Target};

/// Filters applied in order. The images between them never leave the device.
#[derive(Debug, Default)]
pub struct Pipeline {
    filters: Vec<Box<dyn Filter>>,
}

impl Pipeline {
    /// A pipeline that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a filter at the end.
    #[must_use]
    pub fn then(mut self, filter: impl Filter + 'static) -> Self {
        self.filters.push(Box::new(filter));
        self
    }

    /// Queues every filter on the context's queue, and returns the image that the last will write.
    pub fn apply(&self, target: &Target, mut image: DeviceImage) -> Result<DeviceImage> {
        let ctx = target.context();
        let mut spare: Option<DeviceImage> = None;
        for filter in &self.filters {
            let mut stage = filter.prepare(target, image.layout())?;
            let mut output = match spare.filter(|spare| spare.layout() == stage.output()) {
                Some(spare) => spare,
                None => DeviceImage::zeroed(ctx, stage.output())?,
            };
            stage.run(ctx.queue(), &image, &mut output)?;
            spare = Some(std::mem::replace(&mut image, output));
        }
        Ok(image)
    }
}
