//! Reading ICU4X's compiled data directly, where its formatters offer less than ECMA-402 needs.

use std::fmt::Display;

use gbc_core::*;
use icu_locale::Locale;
use icu_provider::marker::ErasedMarker;
use icu_provider::prelude::*;

/// Data of one type, whichever marker it was loaded by.
pub type Payload<T> = DataPayload<ErasedMarker<T>>;

/// The data of `locale` or of its nearest ancestor.
pub fn load<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &Locale,
    attributes: &str,
) -> Option<DataResponse<M>> {
    let locale = M::INFO.make_locale((&locale.id).into());
    let attributes = DataMarkerAttributes::try_from_str(attributes).ok()?;
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    provider.load(DataRequest { id, ..Default::default() }).ok()
}

/// The same for the data of `icu_experimental`.
pub fn experimental<M: DataMarker>(locale: &Locale, attributes: &str) -> Option<DataResponse<M>>
where
    icu_experimental::provider::Baked: DataProvider<M>,
{
    load(&icu_experimental::provider::Baked, locale, attributes)
}

/// Turns missing locale data into a RangeError.
pub trait OrThrow<T> {
    fn or_throw(self, vm: &Vm) -> Completion<T>;
}

impl<T, E: Display> OrThrow<T> for Result<T, E> {
    fn or_throw(self, vm: &Vm) -> Completion<T> {
        self.map_err(|error| {
            vm.range_error(format_args!("The locale data cannot serve this request: {error}"))
        })
    }
}

impl<T> OrThrow<T> for Option<T> {
    fn or_throw(self, vm: &Vm) -> Completion<T> {
        self.ok_or("nothing was found").or_throw(vm)
    }
}
