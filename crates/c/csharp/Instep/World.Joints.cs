#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Whether an id names a joint that is in the world now. One that has broken is not.</summary>
        public bool Contains(JointId joint) => Checked(Native.instep_joint_exists(Id, joint, out var exists), exists);

        /// <summary>Adds a joint.</summary>
        public JointId AddJoint(in JointDef def) => Checked(Native.instep_joint_create(Id, def, out var id), id);

        /// <summary>Removes a joint.</summary>
        public void RemoveJoint(JointId joint) => Check(Native.instep_joint_destroy(Id, joint));

        /// <summary>Reads how a joint stands, and what it bears.</summary>
        public JointState GetJointState(JointId joint) =>
            Checked(Native.instep_joint_get_state(Id, joint, out var state), state);

        /// <summary>Reads what a joint is.</summary>
        public JointDef GetJoint(JointId joint) => Checked(Native.instep_joint_get_def(Id, joint, out var def), def);

        /// <summary>Replaces all about a joint but its index and its bodies. It keeps its impulses.</summary>
        public void SetJoint(JointId joint, in JointDef def) => Check(Native.instep_joint_set_def(Id, joint, def));

        /// <summary>Replaces the motor of a hinge, a slider or a distance joint.</summary>
        public void SetMotor(JointId joint, in Motor motor) => Check(Native.instep_joint_set_motor(Id, joint, motor));

        /// <summary>Lists every joint, in order of index.</summary>
        public Span<JointId> GetJoints(ref JointId[] buffer) =>
            Listed(Native.instep_world_joints(Id, ref buffer, out var count), buffer, count);
    }
}
