//! The taints of devices, and the DeviceTaintRule that adds one from outside a slice.

use super::devices;
use crate::{
    model::resource_v1::{DeviceTaint, DeviceTaintRule, DeviceTaintSelector},
    rules::{core::volume::csi_driver_name, prelude::*},
};

const SELECTOR: Path = Root("spec.deviceSelector");

impl Kind for DeviceTaintRule {
    const COUNTS_GENERATIONS: bool = true;

    fn validate(&self, e: &mut Errors, cx: &Context) {
        meta::name(e, &self.metadata, &DNS_SUBDOMAIN);
        self.validate_update(self, e, cx);
    }

    fn validate_update(&self, _: &Self, e: &mut Errors, _: &Context) {
        meta::standard_finalizers(e, &self.metadata);
        taint(e, Root("spec.taint"), &self.spec.taint);
        let Some(DeviceTaintSelector { driver, pool, device, all }) = self.spec.device_selector.as_deref() else {
            return;
        };
        if *all == Some(false) {
            e.invalid(SELECTOR.field("all"), false, "set it to true, or leave it out");
        } else if all.is_some() && (driver.is_some() || pool.is_some() || device.is_some()) {
            e.invalid(SELECTOR.field("all"), true, "it selects every device; remove it, or driver, pool and device");
        }
        if let Some(driver) = driver {
            csi_driver_name(e, SELECTOR.field("driver"), driver);
        }
        if let Some(pool) = pool {
            devices::pool_name(e, SELECTOR.field("pool"), pool);
        }
        if let Some(device) = device {
            e.format(SELECTOR.field("device"), device, &DNS_LABEL);
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        let is_empty = self.spec.device_selector.as_deref() == Some(&DeviceTaintSelector::default());
        if is_empty && w.has(Feature::EmptyDeviceSelectorWarning) {
            let why = "is empty, so every device of the cluster is tainted; narrow it, or set all to true";
            w.add(SELECTOR, "empty-device-selector", why);
        }
    }
}

pub fn effects(e: &Errors) -> &'static [&'static str] {
    if e.has(Feature::InformationalDeviceTaints) {
        &["NoExecute", "NoSchedule", "None"]
    } else {
        &["NoExecute", "NoSchedule"]
    }
}

pub fn taints(e: &mut Errors, at: Path, taints: &[DeviceTaint]) {
    let max = if e.has(Feature::SeparateCounterSlices) { 16 } else { 4 };
    let checked = devices::within(e, at, taints, max);
    at.each(checked).for_each(|(at, entry)| taint(e, at, entry));
    if checked.is_empty() && e.has(Feature::DeclaredDeviceRulesGoOn) {
        at.each(taints).for_each(|(at, entry)| effect(e, at, entry));
    }
}

fn taint(e: &mut Errors, at: Path, taint: &DeviceTaint) {
    e.format(at.field("key"), &taint.key, &QUALIFIED_NAME);
    e.format(at.field("value"), &taint.value, &LABEL_VALUE);
    effect(e, at, taint);
}

fn effect(e: &mut Errors, at: Path, taint: &DeviceTaint) {
    e.required_one_of(at.field("effect"), &taint.effect, effects(e));
}
