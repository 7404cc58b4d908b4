use crate::{field::ErrorType, model::core_v1::ConfigMap, rules::prelude::*};

const MAX_DATA_BYTES: usize = 1 << 20;

impl Kind for ConfigMap {
    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        for key in self.data.keys() {
            e.format(Root("data").key(key), key, &CONFIG_KEY);
            if self.binary_data.contains_key(key) {
                e.invalid(Root("data").key(key), key, "binaryData has this key too; keep it in one of them");
            }
        }
        for key in self.binary_data.keys() {
            e.format(Root("binaryData").key(key), key, &CONFIG_KEY);
        }
        let sizes = self.data.values().map(String::len).chain(self.binary_data.values().map(|bytes| bytes.0.len()));
        // The server's way to write the path of the whole object.
        total_size(e, Root("[]"), sizes.sum());
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        if old.immutable == Some(true) {
            e.frozen(Root("immutable"), &self.immutable, &old.immutable);
            e.frozen(Root("data"), &self.data, &old.data);
            e.frozen(Root("binaryData"), &self.binary_data, &old.binary_data);
            e.frozen_unset(Root("binaryData"), &self.binary_data, &old.binary_data);
        }
        self.validate(e, cx);
    }
}

/// The limit that ConfigMaps and Secrets share.
pub(super) fn total_size(e: &mut Errors, at: Path, size: usize) {
    if size > MAX_DATA_BYTES {
        let why = format_args!("the values come to {size} bytes; keep them to {MAX_DATA_BYTES} in all");
        e.add(at, ErrorType::TooLong, None, &why);
    }
}
