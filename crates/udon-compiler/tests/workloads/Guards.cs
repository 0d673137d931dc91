using UdonSharp;

// A state machine for each of several characters.
public class Guards : UdonSharpBehaviour
{
    const int Idle = 0, Patrol = 1, Listen = 2, Chase = 3, Attack = 4, Flee = 5, Heal = 6, Return = 7;
    int[] states = new int[12], timers = new int[12], health = new int[12];
    int blows;

    void Enter(int guard, int state)
    {
        states[guard] = state;
        timers[guard] = 0;
    }

    bool HasWaited(int guard, int ticks) => timers[guard] >= ticks;

    void Tick(int guard, int noise)
    {
        timers[guard]++;
        switch (states[guard])
        {
            case Idle: if (HasWaited(guard, 2)) Enter(guard, Patrol); break;
            case Patrol: if (noise > 4) Enter(guard, Listen); break;
            case Listen: if (HasWaited(guard, 2)) Enter(guard, noise > 1 ? Chase : Return); break;
            case Chase: if (HasWaited(guard, 3)) Enter(guard, Attack); break;
            case Attack:
                blows++;
                health[guard] -= noise;
                if (health[guard] < -8) Enter(guard, Flee);
                break;
            case Flee: if (HasWaited(guard, 4)) Enter(guard, Heal); break;
            case Heal:
                health[guard] += 3;
                if (health[guard] >= 0) Enter(guard, Return);
                break;
            case Return: if (HasWaited(guard, 3)) Enter(guard, Idle); break;
        }
    }

    int Work()
    {
        for (int frame = 0; frame < 60; frame++)
            for (int guard = 0; guard < states.Length; guard++) Tick(guard, (frame * 5 + guard) % 7);
        return blows;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(72, Work());
}
