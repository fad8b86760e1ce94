"""The Safety-Gymnasium robot, moved by MuJoCo itself."""

from typing import Any

from radzoo.envs.arenas import Floats
from radzoo.extras import require

_MODEL = """
<mujoco model="point robot">
  <option timestep="0.002"/>
  <default>
    <geom density="1" contype="0" conaffinity="0"/>
    <general ctrlrange="-1 1" forcerange="-0.05 0.05"/>
  </default>
  <worldbody>
    <body name="robot" pos="0 0 0.1">
      <joint name="east" type="slide" axis="1 0 0" damping="0.01"/>
      <joint name="north" type="slide" axis="0 1 0" damping="0.01"/>
      <joint name="heading" type="hinge" axis="0 0 1" damping="0.005"/>
      <geom type="sphere" size="0.1"/>
      <geom type="box" size="0.05 0.05 0.05" pos="0.1 0 0"/>
      <site name="centre"/>
    </body>
  </worldbody>
  <actuator>
    <motor name="thrust" site="centre" gear="0.3 0 0 0 0 0"/>
    <velocity name="turn" joint="heading" gear="0.3"/>
  </actuator>
</mujoco>
"""


class MujocoRobot:
    """One simulation, which is loaded with each robot in turn.

    Args:
        substeps: How many of MuJoCo's steps make one of the world's.
    """

    def __init__(self, substeps: int) -> None:
        self._mujoco = require("mujoco", "mujoco")
        self._model = self._mujoco.MjModel.from_xml_string(_MODEL)
        self._data = self._mujoco.MjData(self._model)
        self._substeps = substeps

    def drive(self, robots: Any, controls: Floats) -> None:
        """Moves each record by one step, unless its episode is over."""
        data = self._data
        poses, velocities = robots["pose"], robots["velocity"]
        for copy in (~robots["terminated"]).nonzero()[0]:
            data.qpos, data.qvel, data.ctrl = poses[copy], velocities[copy], controls[copy]
            self._mujoco.mj_step(self._model, data, self._substeps)
            self._mujoco.mj_forward(self._model, data)
            poses[copy], velocities[copy] = data.qpos, data.qvel
            robots["acceleration"][copy] = data.qacc[:2]
