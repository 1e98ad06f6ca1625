#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Adds a character: a kinematic body with one capsule. It is removed as any body is.</summary>
        public BodyId AddCharacter(
            in BodyDef body, Shape capsule, in CharacterDef def, in ColliderDef? collider = null) => Checked(
            Native.instep_character_create(Id, body, Collider(capsule, collider), def, out var id), id, capsule);

        /// <summary>Reads how a character has moved.</summary>
        public CharacterState GetCharacterState(BodyId character) =>
            Checked(Native.instep_character_get_state(Id, character, out var state), state);

        /// <summary>Reads how a character is told to move.</summary>
        public CharacterDef GetCharacter(BodyId character) =>
            Checked(Native.instep_character_get_def(Id, character, out var def), def);

        /// <summary>Replaces how a character is told to move.</summary>
        public void SetCharacter(BodyId character, in CharacterDef def) =>
            Check(Native.instep_character_set_def(Id, character, def));

        /// <summary>Sets the velocity that a character tries to keep over the ground, until it is set again.</summary>
        public void Walk(BodyId character, Vec3 velocity) =>
            Check(Native.instep_character_walk(Id, character, velocity));

        /// <summary>Adds to a character's velocity: a jump, or a knock.</summary>
        public void Launch(BodyId character, Vec3 velocity) =>
            Check(Native.instep_character_launch(Id, character, velocity));

        /// <summary>Makes a character crouch or stand, where there is room. The height is from end to end.</summary>
        public void SetCharacterHeight(BodyId character, Fixed height) =>
            Check(Native.instep_character_set_height(Id, character, height));

        /// <summary>Lists what a character ran into or lay against in the last step.</summary>
        public Span<Ground> GetCharacterHits(BodyId character, ref Ground[] buffer) =>
            Listed(Native.instep_character_hits(Id, character, ref buffer, out var count), buffer, count);
    }
}
