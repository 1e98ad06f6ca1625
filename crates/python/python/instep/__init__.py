"""3D collision detection, physics and robot kinematics with the same bits on every machine."""
