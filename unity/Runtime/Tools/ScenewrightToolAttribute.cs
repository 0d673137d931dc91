using System;
using UnityEngine.Scripting;

namespace Scenewright
{
    /// <summary>Makes a static method a tool that agents can call. It also keeps the method in a stripped player.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ScenewrightToolAttribute : PreserveAttribute
    {
        public ScenewrightToolAttribute(string description = null) => Description = description;

        /// <summary>What the tool does, for the agent.</summary>
        [Preserve] public string Description { get; }

        /// <summary>By default, the method's name in snake case.</summary>
        [Preserve] public string Name { get; set; }

        /// <summary>The tool changes nothing, so it may be called in read-only mode.</summary>
        [Preserve] public bool ReadOnly { get; set; }
    }
}
