//! Changing the fields of a body, and the controls of a character.

use super::bodies::Edit;
use super::wanted::WantedBody;

/// Only a field that differs is sent, since any change wakes the body.
pub(super) fn sync_properties(edit: &mut Edit<'_>, wanted: &WantedBody<'_>) {
    let Edit { world, id, record, refusals } = edit;
    let (id, entity, old, new) = (*id, record.entity, &mut record.body, wanted.body);

    macro_rules! send {
        ($($($field:ident),+ => $setter:ident;)*) => {$(
            if ($(old.$field != new.$field)||+)
                && refusals.check(entity, world.$setter(id, $(new.$field),+)).is_some()
            {
                $(old.$field = new.$field;)+
            }
        )*};
    }
    // The kind and the locks come before the velocities that they allow.
    send! {
        mass => set_mass;
        kind => set_kind;
        locks => set_locks;
        enabled => set_enabled;
        pose => set_pose;
        velocity => set_velocity;
        angular_velocity => set_angular_velocity;
        linear_damping, angular_damping => set_damping;
        gravity_scale => set_gravity_scale;
        ccd => set_ccd;
        drops_through => set_drops_through;
        never_sleep => set_never_sleep;
        tag => set_tag;
    }

    if let (Some(old), Some(&new)) = (&mut record.character, wanted.character)
        && *old != new
        && refusals.check(entity, world.update_character(id, |controls| *controls = new)).is_some()
    {
        *old = new;
    }
}
