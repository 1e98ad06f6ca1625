using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Instep.Tests;

internal static class DeclarationTests
{
    private const string Header = "crates/c/include/instep.h";
    private const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    private static readonly Assembly Wrapper = typeof(World).Assembly;

    // What the runtime has laid out becomes static assertions, which the C compiler judges.
    public static void EveryTypeIsLaidOutAsInC()
    {
        var claims = Declared(@"^} Instep(\w+);").Concat(Declared(@"^enum Instep(\w+)")).SelectMany(name =>
            Wrapper.GetType($"Instep.{name}Room") is { } room
                ? [$"sizeof(Instep{name}) == {((Room)Activator.CreateInstance(room, nonPublic: true)!).Size}"]
                : Claims(Wrapper.GetType($"Instep.{name}", throwOnError: true)!)).ToArray();
        That(claims.Contains("offsetof(InstepPose, rotation) == 24"));

        string[] arguments = ["-std=c11", "-fsyntax-only", "-include", Header, "-xc", "-"];
        using var compiler = Process.Start(new ProcessStartInfo("cc", arguments) { RedirectStandardInput = true })!;
        compiler.StandardInput.Write(string.Concat(claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");\n")));
        compiler.StandardInput.Close();
        compiler.WaitForExit();
        Equal(compiler.ExitCode, 0);
    }

    public static void EveryFunctionOfTheHeaderIsFoundInTheLibrary()
    {
        var imports = typeof(Native).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToList();
        string[] declared = Declared(@"^(?:Instep|u?int|double|const)\w* (?:char \*)?(instep_\w+)\(");
        That(imports.Select(method => method.Name).SequenceEqual(declared));
        imports.ForEach(Marshal.Prelink);
    }

    public static void EachFlagHasItsOwnByte()
    {
        foreach (Type type in Wrapper.ExportedTypes.Where(type => type.IsValueType))
        {
            PropertyInfo[] flags = type.GetProperties(Members);
            foreach (PropertyInfo flag in flags)
            {
                object value = Activator.CreateInstance(type)!;
                flag.SetValue(value, true);
                Equal(type.GetField(flag.Name, Members | BindingFlags.IgnoreCase)!.GetValue(value), (byte)1);
                Equal(flags.Single(other => (bool)other.GetValue(value)!), flag);
            }
        }
    }

    public static void ValuesAreEqualOnlyIfAllTheirPartsAre()
    {
        BodyId body = new() { Bits = 1 };
        Differ(new Vec3(1, 2, 3), new(1, 2, 4));
        Differ(new Quat(1, 2, 3, 4), new(1, 0, 3, 4));
        Differ(Pose.At(default), default);
        Differ(new Triangle(1, 2, 3), new(0, 2, 3));
        Differ(new ColliderId(body, 1), new(body, 2));
        Differ(body, default);
        Differ(new JointId { Bits = 1 }, default);
        Differ<Fixed>(1, 2);
    }

    // Equality and flags are left out, since the two tests above reach them by reflection.
    public static void TheTestsCallEveryPublicMethod()
    {
        Module tests = typeof(Program).Module;
        using var file = new PEReader(File.OpenRead(tests.FullyQualifiedName));
        MetadataReader metadata = file.GetMetadataReader();
        var called = metadata.MemberReferences
            .Where(member => metadata.GetMemberReference(member).Parent.Kind == HandleKind.TypeReference)
            .Select(member => tests.ResolveMember(MetadataTokens.GetToken(member)));
        string[] reached = ["Equals", "op_Equality", "op_Inequality"];
        var uncalled = Wrapper.ExportedTypes
            .SelectMany(type => type.GetMembers().OfType<MethodBase>().Where(method => method.DeclaringType == type))
            .Where(method => method is not MethodInfo it || it.GetBaseDefinition() == it)
            .Where(method => method is not MethodInfo { DeclaringType.IsValueType: true, Name: [_, 'e', 't', '_', ..] }
                || method.IsStatic)
            .Except(called).Where(method => !reached.Contains(method!.Name));
        Equal(string.Join("; ", uncalled), "");
    }

    private static void Differ<T>(T a, T b) where T : struct, IEquatable<T>
    {
        bool Operator(string name, T other) => (bool)typeof(T).GetMethod(name)!.Invoke(null, [a, other])!;
        That(a.Equals(a) && Equals(a, a) && Operator("op_Equality", a) && !Operator("op_Inequality", a));
        That(!a.Equals(b) && !Equals(a, b) && !Operator("op_Equality", b) && Operator("op_Inequality", b));
        That(!a.Equals(null) && a.GetHashCode() != b.GetHashCode());
    }

    private static string[] Claims(Type type)
    {
        string name = $"Instep{type.Name}";
        var size = (int)typeof(Unsafe).GetMethod(nameof(Unsafe.SizeOf))!.MakeGenericMethod(type).Invoke(null, null)!;
        var parts = type.IsEnum
            ? Enum.GetValues(type).Cast<object>()
                .Select(value => $"{Snake(name + value).ToUpperInvariant()} == {value:D}")
            : type.GetFields(Members).SelectMany(field => Claims(name, field));
        return [$"sizeof({name}) == {size}", .. parts];
    }

    private static string[] Claims(string owner, FieldInfo field)
    {
        Type type = field.FieldType.IsEnum ? Enum.GetUnderlyingType(field.FieldType) : field.FieldType;
        That(type.IsValueType && type != typeof(bool) && type != typeof(char), $"{owner}.{field.Name} is blittable");
        string member = Regex.Replace(Snake(field.Name), @"^reserved(\d+)$", "reserved[$1]");
        return
        [
            $"offsetof({owner}, {member}) == {Marshal.OffsetOf(field.DeclaringType!, field.Name)}",
            $"sizeof((({owner} *)0)->{member}) == {Marshal.SizeOf(type)}",
        ];
    }

    private static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    private static string[] Declared(string pattern) =>
        [.. Regex.Matches(File.ReadAllText(Header), pattern, RegexOptions.Multiline).Select(it => it.Groups[1].Value)];
}
